import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { signalsOf, startsOf } from "../../scripts/listener/stimuli.js";
import { LANDMARK_CHANNELS, POSE_CHANNELS } from "../../src/core/channels.js";
import { signalsCsv } from "../../src/formats/signals-csv.js";
import { wavBytes } from "../../src/formats/wav.js";
import { createListener, loadModel, replay } from "../../src/node/index.js";
import { readEventsFile, readSignalsFile } from "../../src/node/read-files.js";
import { withLandmarks } from "../../src/perception/face/landmark-map.js";
import { OPENFACE, TRANSCRIPTS } from "../formats/examples.js";
import { nodling, scratchFolder } from "../support/cli.js";
import { simulatedVoice } from "../support/voice.js";
import { drive, smiling } from "./support.js";

const cwd = scratchFolder();
const at = (name: string) => join(cwd, name);
const { audio } = simulatedVoice(30);
const wav = Buffer.concat([wavBytes([audio], 16_000)].flat());
writeFileSync(at("talk.wav"), wav);
// Nothing is on the path, so there is no ffmpeg.
const react = (line: string) => nodling(["react", ...line.split(" ")], { cwd, env: { PATH: cwd } });

test("a voice goes in, and frames, events and scores come out, as from the library", async () => {
  const { code, stdout } = await react(
    "talk.wav --out frames.csv.gz --events events.csv --scores scores.csv --seed 4 --fps 25",
  );
  expect([code, stdout]).toEqual([0, expect.stringMatching(/^Listened for 30\.0 s: [1-9]\d* nods?/)]);
  const frames = await readSignalsFile(at("frames.csv.gz"));
  expect(Object.keys(frames.channels).sort()).toEqual([...POSE_CHANNELS].sort());
  expect([frames.time[0], frames.time[1], frames.time.at(-1)]).toEqual([0, 0.04, 30]);
  const scores = await readSignalsFile(at("scores.csv"));
  expect([Object.keys(scores.channels), scores.time.length]).toEqual([["nod", "smile", "backchannel"], 601]);

  const listener = await createListener({ seed: 4 });
  listener.hear(new Int16Array(wav.buffer.slice(wav.byteOffset + 44, wav.byteOffset + wav.length)), {
    sampleRate: 16_000,
  });
  const { gestures } = drive(listener, { to: 30 });
  const events = await readEventsFile(at("events.csv"));
  expect(events.map(({ label, start }) => `${label} ${Math.round(start * 1000)}`).sort()).toEqual(
    gestures.map(({ label, start }) => `${label} ${start}`).sort(),
  );
});

test("signals that come once a second stand until the next row", async () => {
  const rows = Array.from({ length: 301 }, (_, second) => `${second},${Number(second % 4 < 3)}`);
  writeFileSync(at("slow.csv"), `time,speaking\n${rows.join("\n")}\n`);
  const { events } = JSON.parse((await react("--signals slow.csv --fps 1 --json")).stdout);
  const nods = events.filter(({ label }) => label === "nod");
  expect(nods.filter(({ start }) => start % 4 >= 3).length).toBeGreaterThan(0.6 * nods.length);
  const signals = signalsOf(300, { speaking: (time) => Number(time % 4 < 3) });
  expect(events).toEqual(replay(await loadModel(), { signals }, { fps: 1 }).events);
});

test("a smile in a file of landmarks alone is returned", async () => {
  const zero = Object.fromEntries(POSE_CHANNELS.map((name) => [name, () => 0]));
  const smile = (time: number) => smiling(time).mouthSmileLeft;
  const { time, channels } = withLandmarks(
    signalsOf(8, { ...zero, mouthSmileLeft: smile, mouthSmileRight: smile }),
  );
  const landmarks = Object.fromEntries(LANDMARK_CHANNELS.map((name) => [name, channels[name]]));
  writeFileSync(at("landmarks.csv"), [...signalsCsv({ time, channels: landmarks })].join(""));
  const { events } = JSON.parse((await react("--signals landmarks.csv --json")).stdout);
  expect(startsOf(events, "smile").map(Math.floor)).toEqual([4]);
});

const wrongRate = Buffer.from(wav);
wrongRate.writeUInt32LE(3, 24);

test.each([
  ["empty.wav", "", "empty.wav", 1, /empty/],
  ["cut.wav", wav.subarray(0, 50_001), "cut.wav", 1, /cut off/],
  ["rate.wav", wrongRate, "rate.wav", 1, /sample rate/],
  ["talk.mp3", "ID3 and so on", "talk.mp3", 1, /ffmpeg/],
  ["back.csv", "time,speaking\n0,1\n2,1\n1,0\n", "--signals back.csv", 1, /back\.csv, row 4/],
  ["jump.csv", "time,speaking\n0,1\n1,1\n99999999,0\n", "--signals jump.csv", 1, /jump\.csv/],
  ["unused", "", "talk.wav --preset eager", 2, /natural, attentive/],
  ["unused", "", "talk.wav --model nowhere", 1, /nowhere/],
  ["unused", "", "talk.wav --model random", 2, /train CORPUS --kind random/],
  ["unused", "", "talk.wav --events talk.wav", 2, /must not replace/],
])(
  "bad input %#, %s, is explained and spoils no earlier output",
  async (name, content, line, code, message) => {
    writeFileSync(at(name), content);
    writeFileSync(at("earlier.csv"), "earlier");
    const result = await react(`${line} --out earlier.csv`);
    expect(result).toMatchObject({ code, stderr: expect.stringMatching(message) });
    expect(result.stderr).not.toMatch(/\n\s+at /);
    expect(readFileSync(at("earlier.csv"), "utf8")).toBe("earlier");
  },
);

test.each([
  ["a manifest", "recording,person,face\nr,a,a.csv\n"],
  ["a face tracker's export", OPENFACE],
  ["a table of events", "start,end,label\n1,2,nod\n"],
  ["a transcript", TRANSCRIPTS["Zoom VTT"]],
])("no output replaces %s", async (kind, content) => {
  writeFileSync(at("mine.csv"), content);
  expect(await react("talk.wav --out mine.csv")).toMatchObject({
    code: 2,
    stderr: expect.stringContaining(kind),
  });
  expect(readFileSync(at("mine.csv"), "utf8")).toBe(content);
});

test("every output replaces its own earlier version", async () => {
  writeFileSync(at("brief.csv"), "time,speaking\n0,1\n1,0\n");
  const line =
    "--signals brief.csv --landmarks --out 1.csv --events 2.csv --scores 3.csv --live-link 4.csv --gltf 5.glb";
  expect([(await react(line)).code, (await react(line)).code]).toEqual([0, 0]);
});
