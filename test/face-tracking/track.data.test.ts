import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, it } from "vitest";
import { mediaPath } from "../../scripts/face/accuracy.js";
import { probeMedia } from "../../src/node/ffmpeg-probe.js";
import { readSignalsFile } from "../../src/node/read-files.js";
import { faceShare, trackFaces, trackMedia } from "../../src/node/track-media.js";
import { nodling, scratchFolder } from "../support/cli.js";
import { makeMedia } from "../support/media.js";
import { largestGap } from "../support/numbers.js";

const folder = scratchFolder();
/** He rests for half a second, then smiles broadly. */
const SMILING = mediaPath("single_face.mp4");
const edited = (name, filter) =>
  makeMedia(
    join(folder, name),
    ["-i", SMILING, "-filter_complex", `fps=10,${filter}`],
    "-an -preset ultrafast",
  );
const seen = ({ channels }) => [...channels.headYaw].map(Number.isFinite);

describe("nodling track", () => {
  it("writes face and voice for each frame, and leaves out what it cannot see", async () => {
    const out = join(folder, "signals.csv");
    const { code, stdout } = await nodling(["track", SMILING, "--out", out, "--json"]);
    expect([code, JSON.parse(stdout).rows]).toEqual([0, 72]);
    const { time, channels } = await readSignalsFile(out);
    expect(time[30]).toBeCloseTo(1, 4);
    expect(channels.mouthSmileLeft[5]).toBeLessThan(0.15);
    expect(channels.mouthSmileLeft[40]).toBeGreaterThan(0.7);
    expect(channels.loudnessDb[40]).toBeLessThan(0);
    expect(channels.browInnerUp).toBeUndefined();
  });

  it("writes nothing for a damaged video", async () => {
    const [path, out] = [join(folder, "cut.mp4"), join(folder, "cut.csv")];
    writeFileSync(path, readFileSync(SMILING).subarray(0, 50_000));
    const { code, stderr } = await nodling(["track", path, "--out", out]);
    expect([code, existsSync(out)]).toEqual([1, false]);
    expect(stderr).toMatch(/cut\.mp4: The file is damaged/);
  });

  it("does not write over a recording", async () => {
    expect((await nodling(["track", SMILING, "--out", join(folder, "other.mp4")])).code).toBe(2);
  });
});

describe("trackMedia", () => {
  it("tracks both halves of a side-by-side video, and warns if neither is chosen", async () => {
    const path = await edited(
      "both.mp4",
      "split[a][b];[b]reverse[c];[a]trim=end_frame=1,loop=-1:1[d];[d][c]hstack=shortest=1",
    );
    const [left, right] = await trackFaces(await probeMedia(path), { sides: ["left", "right"] });
    expect(Math.max(...left.channels.mouthSmileLeft)).toBeLessThan(0.15);
    expect(Math.max(...right.channels.mouthSmileLeft)).toBeGreaterThan(0.7);
    expect(right.channels.x_30[0] - left.channels.x_30[0]).toBeCloseTo(640, -1.5);
    expect(right.channels.headYaw[0]).toBeCloseTo(left.channels.headYaw[0], 1);
    const warnings = [];
    await trackMedia(path, { onWarning: (warning) => warnings.push(warning) });
    expect(warnings).toEqual([expect.stringMatching(/several faces/)]);
  });

  it("finds a face that is 4% of the picture's width, and gives the video's own pixels", async () => {
    const signals = await trackMedia(
      await edited("small.mp4", "trim=end=1,scale=320:180,pad=1920:1080:1400:100"),
    );
    expect(faceShare(signals)).toBe(1);
    expect(signals.channels.x_30[0]).toBeCloseTo(1550, -1);
    expect(signals.channels.speaking).toBeUndefined();
  });

  it("loses a hidden face, takes nobody else for it, and finds it again", async () => {
    const hide = "drawbox=w=640:t=fill:enable='between(n,8,13)'";
    const signals = await trackMedia(
      await edited("hidden.mp4", `split[a][b];[b]scale=512:288,pad=512:360[c];[a][c]hstack,${hide}`),
    );
    expect(seen(signals)).toEqual(Array.from(signals.time, (_, row) => row < 8 || row > 13));
  });

  it("warns of someone who joins late, and does not take them for a hidden face", async () => {
    const late = "[b]drawbox=t=fill:enable='lt(n,2)'[c]";
    const hide = "drawbox=w=320:t=fill:enable='between(n,11,12)'";
    const path = await edited(
      "late.mp4",
      `trim=end_frame=1,scale=320:180,loop=14:1,setpts=N/3/TB,fps=3,split[a][b];${late};[a][c]hstack,${hide}`,
    );
    const warnings = [];
    const signals = await trackMedia(path, { onWarning: (warning) => warnings.push(warning) });
    expect(seen(signals).slice(10, 14)).toEqual([true, false, false, true]);
    expect(Math.max(...signals.channels.x_30.filter(Number.isFinite))).toBeLessThan(320);
    expect(warnings).toEqual([expect.stringMatching(/several faces/)]);
  });

  it("does not read one person against another's resting face after a cut", async () => {
    const shot = (input) =>
      `[${input}:v]trim=end_frame=1,scale=-2:360,pad=640:360:-1,setsar=1,loop=19:1,setpts=N/10/TB`;
    const path = await makeMedia(
      join(folder, "speaker-view.mkv"),
      ["-i", mediaPath("changeLighting.wmv"), "-i", mediaPath("default.wmv")],
      `-filter_complex ${shot(0)}[a];${shot(1)}[b];[a][b]concat,setpts=N/10/TB,fps=10 -an -c:v ffv1`,
    );
    const alone = await makeMedia(join(folder, "second.mkv"), ["-i", path], "-ss 2 -c:v ffv1");
    const [both, second] = [await trackMedia(path), await trackMedia(alone)];
    expect(both.channels.mouthSmileLeft[30]).toBeCloseTo(second.channels.mouthSmileLeft[10], 1);
  });

  it("finds no face in a cartoon, and says so", async () => {
    const warnings = [];
    const signals = await trackMedia(mediaPath("no_face.mp4"), {
      onWarning: (warning) => warnings.push(warning),
    });
    expect(seen(signals)).toEqual(Array(95).fill(false));
    expect(warnings).toEqual([expect.stringMatching(/No face/)]);
  });

  it("lets no later frame change an earlier row", async () => {
    const lossless = (name, frames) =>
      makeMedia(join(folder, name), ["-i", SMILING], `-an -c:v ffv1 -frames:v ${frames}`);
    const short = await trackMedia(await lossless("short.mkv", 8));
    const long = await trackMedia(await lossless("long.mkv", 24));
    for (const name in short.channels)
      expect(largestGap(short.channels[name], long.channels[name].subarray(0, 8))).toBe(0);
  });

  it("gives the voice alone for a file with no video", async () => {
    const path = await makeMedia(join(folder, "voice.mp3"), ["-i", mediaPath("SNG1640.wav")], "-t 8");
    const { channels } = await trackMedia(path);
    expect(Object.keys(channels)).toEqual(["speaking", "pitchHz", "loudnessDb"]);
    expect(Math.max(...channels.speaking)).toBeGreaterThan(0.9);
    await expect(trackMedia(path, { side: "left" })).rejects.toThrow(/no video/);
  });
});
