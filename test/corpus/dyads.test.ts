import { expect, test } from "vitest";
import { Random } from "../../src/core/random.js";
import { readDyads } from "../../src/corpus/dyads.js";
import { memoryRecording } from "../../src/corpus/memory-recording.js";
import { scoredTicks } from "../../src/corpus/scoring.js";
import { sliceTrack } from "../../src/corpus/slice.js";
import { spansWhere } from "../../src/corpus/spans.js";
import { wrongPartner } from "../../src/corpus/wrong-partner.js";
import { during, person, recording } from "./examples.js";

const dyadsOf = (people, options?) => readDyads(memoryRecording(recording("r", people)), options);
const spansOf = (flags) =>
  spansWhere(flags.length, 20, (tick) => flags[tick] === 1).map(({ start, end }) => [start, end]);

test("in a meeting the partner is whoever else spoke most in the last 5 s", async () => {
  const word = (end: number, word: string) => ({ start: end - 0.2, end, word });
  const [{ partner, partnerInfo }] = await dyadsOf(
    [
      person("a", 20, { speaking: () => 1 }),
      person(
        "b",
        20,
        { speaking: during(0, 10), lookingAtPartner: () => 0, gazeTarget: (t) => (t < 4 ? 0 : 2) },
        { words: [word(3, "heard"), word(15, "aside")] },
      ),
      person("c", 20, { speaking: during(10, 20) }, { words: [word(11, "early"), word(14, "later")] }),
    ],
    { channels: ["speaking", "lookingAtPartner"] },
  );
  expect(partnerInfo).toBeUndefined();
  expect(Object.keys(partner.signals.channels)).toEqual(["speaking", "lookingAtPartner"]);
  expect(spansOf(partner.signals.channels.speaking)).toEqual([
    [0, 10],
    [12.5, 20],
  ]);
  expect([20, 100, 300].map((row) => partner.signals.channels.lookingAtPartner[row])).toEqual([
    1,
    0,
    Number.NaN,
  ]);
  expect(partner.words.map(({ word }) => word)).toEqual(["heard", "later"]);
});

test("nods are scored where the listener is silent, the partner spoke and nods are known", async () => {
  const nods = {
    labels: ["nod"],
    events: [{ start: 6, end: 7, label: "nod" }],
    annotated: { nod: [{ start: 1, end: 17 }] },
  };
  const [dyad, other] = await dyadsOf([
    person("a", 20, { speaking: during(2, 3) }, nods),
    person("b", 20, { speaking: (t) => t < 8 || t >= 15 }),
  ]);
  const { scored, onset } = scoredTicks(dyad, "nod");
  expect(spansOf(scored)).toEqual([
    [1, 2],
    [3.95, 9.95],
    [15, 16.5],
  ]);
  expect(spansOf(onset)).toEqual([[5.5, 6]]);
  expect(spansOf(scoredTicks(other, "nod").scored)).toEqual([]);
});

test("smiles are scored between smiles, and nods without speech everywhere", async () => {
  const [dyad] = await dyadsOf([
    person("a", 10, {}, { labels: ["smile", "nod"], events: [{ start: 2, end: 5, label: "smile" }] }),
    person("b", 10),
  ]);
  expect(spansOf(scoredTicks(dyad, "smile").scored)).toEqual([
    [0, 2],
    [5, 9.5],
  ]);
  expect(spansOf(scoredTicks(dyad, "nod").scored)).toEqual([[0, 9.5]]);
});

test("a wrong partner is a stranger of the same length, or else the true one shifted", async () => {
  const pair = (id: string, seconds: number, base: number) =>
    memoryRecording(
      recording(
        id,
        ["x", "y"].map((name) =>
          person(
            id + name,
            seconds,
            { headYaw: (t) => base + t },
            { words: [{ start: 1, end: 2, word: id }] },
          ),
        ),
      ),
    );
  const pool = [pair("own", 10, 0), pair("other", 4, 100)];
  const [dyad] = await readDyads(pool[0]);
  const stranger = await wrongPartner(dyad, pool, new Random(1));
  expect(stranger.signals.time).toEqual(dyad.partner.signals.time);
  expect(stranger.signals.channels.headYaw[100]).toBe(101);
  expect(stranger.words.map(({ start }) => start)).toEqual([1, 5, 9]);
  const shifted = await wrongPartner(dyad, [pool[0]], new Random(1));
  expect([shifted.signals.channels.headYaw[0], shifted.words[0].start]).toEqual([5, 6]);
});

test("a partner's voice stays with their signals, when wrong and when cut", async () => {
  const talker = (id, seconds, base) => {
    const audio = Float32Array.from({ length: seconds * 16_000 }, (_, at) => base + at / 16_000);
    return person(id, seconds, { headYaw: (t) => base + t }, { audio });
  };
  const pair = (id, seconds, base) =>
    memoryRecording(recording(id, [talker(`${id}x`, seconds, base), talker(`${id}y`, seconds, base + 50)]));
  const pool = [pair("own", 10, 0), pair("other", 4, 100)];
  const [dyad] = await readDyads(pool[0]);
  const wrongs = await Promise.all([pool, [pool[0]]].map((from) => wrongPartner(dyad, from, new Random(1))));
  for (const partner of [dyad.partner, ...wrongs]) {
    const { signals, readVoice } = sliceTrack(partner, { start: 3, end: 9 }, pool[0].rateHz);
    const voice = await readVoice({ start: 0, end: 6 });
    expect(voice).toHaveLength(6 * 16_000);
    for (const [row, seconds] of signals.time.entries())
      expect(voice[Math.round(seconds * 16_000)]).toBeCloseTo(signals.channels.headYaw[row], 3);
  }
});
