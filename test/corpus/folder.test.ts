import { existsSync, mkdirSync, readdirSync, readFileSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { readDyads } from "../../src/corpus/dyads.js";
import { dataHash } from "../../src/corpus/hash.js";
import { groupRecordings } from "../../src/corpus/splits.js";
import { wrongPartner } from "../../src/corpus/wrong-partner.js";
import { addRecording, openCorpus, prepareCorpus, writeCorpus } from "../../src/node/corpus-folder.js";
import { scratchFolder } from "../support/cli.js";
import { person, recording } from "./examples.js";

const scratch = scratchFolder();
const audio = Float32Array.from({ length: 25 * 16_000 }, (_, i) => Math.sin(i / 7));
const example = (id: string, level = 1) =>
  recording(
    id,
    [
      person(
        "a",
        25,
        { speaking: (t) => (t < 1 ? Number.NaN : level), headYaw: (t) => t },
        { audio, words: [{ start: 1, end: 2, word: "größer" }] },
      ),
      person(
        "b",
        20,
        { headYaw: (t) => -t },
        {
          labels: ["nod"],
          events: [{ start: 3, end: 4, label: "nod" }],
          annotated: { nod: [{ start: 0, end: 9 }] },
        },
      ),
    ],
    { fingerprint: "f1", notes: ["A note."] },
  );
const onlyFile = (path: string) => join(path, "recordings", readdirSync(join(path, "recordings"))[0]);

test("a recording comes back as it was stored, by column and by span of audio", async () => {
  const path = join(scratch, "round trip");
  const data = example("r");
  await addRecording(path, data);
  const [stored] = await openCorpus(path);
  expect(stored).toMatchObject({ id: "r", group: "r", seconds: 25, fingerprint: "f1", notes: ["A note."] });
  const [a, b] = await stored.read();
  expect(a).toEqual({ signals: data.people[0].signals, words: data.people[0].words, events: [] });
  expect(b.annotated).toEqual({ nod: [{ start: 0, end: 9 }] });
  expect([b.signals.channels.headYaw[20], b.signals.channels.headYaw[400]]).toEqual([-1, Number.NaN]);
  expect(Object.keys((await stored.read({ channels: ["headYaw", "x_0"] }))[0].signals.channels)).toEqual([
    "headYaw",
  ]);

  const heard = (await stored.readAudio(0, { start: 9.5, end: 99 })) ?? [];
  expect(heard.length).toBe(15.5 * 16_000);
  expect(heard.every((sample, i) => Math.abs(sample - audio[i + 9.5 * 16_000]) < 1e-4)).toBe(true);
  expect(await stored.readAudio(1, { start: 0, end: 1 })).toBeUndefined();
});

test("writers at once lose nothing, and no id leaves the folder", async () => {
  const path = join(scratch, "many", "corpus");
  const ids = ["../../out", "a/b", "a_b", "A_B", ".", "é".repeat(400)];
  await Promise.all(ids.map((id) => addRecording(path, example(id))));
  expect((await openCorpus(path)).map(({ id }) => id).sort()).toEqual(ids.toSorted());
  expect(readdirSync(join(scratch, "many"))).toEqual(["corpus"]);
});

test("the same id replaces, and the hash follows the content", async () => {
  const path = join(scratch, "replace");
  const hashAfter = async (level: number) => {
    await addRecording(path, example("r", level));
    return dataHash(await openCorpus(path));
  };
  const first = await hashAfter(1);
  expect(await hashAfter(0)).not.toBe(first);
  expect(await hashAfter(1)).toBe(first);
});

test("damage and later formats are named", async () => {
  const path = join(scratch, "damage");
  await addRecording(path, example("r"));
  const bytes = readFileSync(onlyFile(path));
  bytes[500] ^= 1;
  writeFileSync(onlyFile(path), bytes);
  await expect((await openCorpus(path))[0].read()).rejects.toMatchObject({ code: "damaged-corpus" });
  for (const length of [bytes.length - 3, 0]) {
    writeFileSync(onlyFile(path), bytes.subarray(0, length));
    await expect(openCorpus(path)).rejects.toThrow(/cut off/);
  }
  writeFileSync(join(path, "corpus.json"), '{"format":"nodling-corpus","version":2}');
  await expect(openCorpus(path)).rejects.toThrow(/Update nodling/);
  writeFileSync(join(path, "corpus.json"), "{");
  await expect(openCorpus(path)).rejects.toMatchObject({ code: "damaged-corpus" });
});

test("a failure midway leaves what was there, and only force replaces", async () => {
  const path = join(scratch, "whole");
  function* failing() {
    yield example("new");
    throw new Error("midway");
  }
  await expect(writeCorpus(path, failing())).rejects.toThrow("midway");
  expect(existsSync(path)).toBe(false);
  await writeCorpus(path, [example("old")]);
  writeFileSync(join(path, "mine.txt"), "");
  await expect(writeCorpus(path, [example("new")])).rejects.toThrow(/--force/);
  await expect(writeCorpus(path, failing(), { force: true })).rejects.toThrow("midway");
  expect((await openCorpus(path)).map(({ id }) => id)).toEqual(["old"]);
  await writeCorpus(path, [example("new")], { force: true });
  expect((await openCorpus(path)).map(({ id }) => id)).toEqual(["new"]);
  expect(readdirSync(path).sort()).toEqual(["corpus.json", "mine.txt", "recordings"]);
});

test("a folder of other files is never written to", async () => {
  const path = join(scratch, "documents");
  mkdirSync(path);
  writeFileSync(join(path, "thesis.txt"), "");
  await expect(writeCorpus(path, [example("r")], { force: true })).rejects.toThrow(/not a corpus/);
  await expect(addRecording(path, example("r"))).rejects.toThrow(/not a corpus/);
  expect(readdirSync(path)).toEqual(["thesis.txt"]);
});

test("the draft of a killed writer is ignored, and removed once it is old", async () => {
  const path = join(scratch, "killed");
  await addRecording(path, example("r"));
  const draft = join(path, "recordings", ".12345678-half.recording");
  writeFileSync(draft, "half");
  await prepareCorpus(path);
  expect([(await openCorpus(path)).length, existsSync(draft)]).toEqual([1, true]);
  utimesSync(draft, 0, 0);
  await prepareCorpus(path);
  expect(existsSync(draft)).toBe(false);
});

test("a copy of a recording under other names cannot be split from it", async () => {
  const named = (id, level) => {
    const data = example(id);
    data.people[0].signals.channels.headYaw[0] = level;
    return { ...data, people: data.people.map((one) => ({ ...one, id: `${id} ${one.id}` })) };
  };
  const copy = named("copy", 1);
  copy.people.reverse();
  delete copy.people[1].signals.channels.speaking;
  // The third shares one person's signals, as where everyone answers the same video.
  await writeCorpus(join(scratch, "copies"), [named("first", 1), copy, named("other", 0)]);
  const groups = groupRecordings(await openCorpus(join(scratch, "copies")));
  expect(groups.map((group) => group.map(({ id }) => id))).toEqual([["copy", "first"], ["other"]]);

  const [first, dyad] = [groups[0][1], (await readDyads(groups[0][1]))[1]];
  const wrong = await wrongPartner(dyad, [first, { ...first, id: "copy", group: "copy" }], new Random(0));
  expect(wrong.signals.channels.headYaw[0]).toBe(12.5);
});
