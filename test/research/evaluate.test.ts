import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { beforeAll, expect, test } from "vitest";
import { personHash } from "../../src/corpus/hash.js";
import { simulateCorpus } from "../../src/corpus/simulator/simulate.js";
import { signalsCsv } from "../../src/formats/signals-csv.js";
import { openCorpus, writeCorpus } from "../../src/node/corpus-folder.js";
import { evaluateCorpus } from "../../src/node/evaluate-corpus.js";
import { readStoredModel } from "../../src/node/load-model.js";
import { readModelFolder } from "../../src/node/model-folder.js";
import { type TrainSummary, trainToFolder } from "../../src/node/train-model.js";
import { planRounds } from "../../src/research/evaluation/plan.js";
import { person, recording } from "../corpus/examples.js";
import { nodling, scratchFolder } from "../support/cli.js";

const folder = scratchFolder();
const at = (name) => join(folder, name);
const rowOf = ({ rows }, system) => rows.find((row) => row.system === system);
const summaryOf = async (corpus, request = {}) =>
  (await evaluateCorpus(at(corpus), { seed: 0, ...request })).summary;

function dyads(options, channels) {
  return [...simulateCorpus(options)].map((data) => {
    for (const { signals } of data.people)
      signals.channels = Object.fromEntries(channels.map((name) => [name, signals.channels[name]]));
    return data;
  });
}

const faces = dyads({ dyads: 5, seconds: 25, rateHz: 10 }, ["mouthSmileLeft", "headPitch"]);
let trained: TrainSummary;
beforeAll(async () => {
  await writeCorpus(at("faces"), faces);
  trained = await trainToFolder([at("faces")], {
    kind: "learn2smile",
    out: at("model"),
    seed: 3,
    holdout: 0.1,
    epochs: 1,
  });
});

test("the command scores exactly the groups that training left out, and writes its files", async () => {
  const args = ["--model", at("model"), "--json", "--csv", at("all.csv"), "--report", at("report.html")];
  const { code, stdout, stderr } = await nodling(["evaluate", at("faces"), ...args]);
  expect(code, stderr).toBe(0);
  const summary = JSON.parse(stdout);
  expect(summary.rows.map(({ system }) => system).join(" ")).toBe(
    "mirror average-mirror random nearest-neighbour still smile-back learn2smile",
  );
  for (const { metrics } of summary.rows) {
    for (const name of ["l2", "l2Shift", "variation"])
      expect(metrics[name]).toEqual({ value: expect.any(Number), low: null, high: null });
  }
  const { people } = await readModelFolder(at("model"));
  const unseen = (await openCorpus(at("faces"))).filter(
    (one) => !people.includes(personHash(one, one.people[0])),
  );
  expect(unseen).toHaveLength(2);
  expect(summary.scored.recordings).toEqual(unseen.map(({ id }) => id));
  expect(trained.heldOut.toSorted()).toEqual(summary.scored.recordings);
  expect(rowOf(summary, "random").partnerGain.l2.value).toBe(0);
  expect(readFileSync(at("all.csv"), "utf8")).toContain(
    `learn2smile,l2,score,,${rowOf(summary, "learn2smile").metrics.l2.value},,,\n`,
  );
  expect(readFileSync(at("report.html"), "utf8")).toMatch(
    /SIMULATED[\s\S]*Figure 3[\s\S]*Figure 5[\s\S]*Autoencoder/,
  );
});

test("it refuses people whom the model was trained on, unless told", async () => {
  await trainToFolder([at("faces")], { kind: "random", out: at("seen"), seed: 0, holdout: 0 });
  await expect(summaryOf("faces", { model: [at("seen")] })).rejects.toThrow(
    /trained on people of every group.*--allow-seen/,
  );
  const summary = await summaryOf("faces", { model: [at("seen")], allowSeen: true, only: "face" });
  expect(summary.scored.groups).toBe(5);
  expect(summary.warnings[0]).toMatch(/flatters/);
});

test("folds score every group, with intervals and paired tests", async () => {
  const summary = await summaryOf("faces", { folds: 2, kind: ["nearest-neighbour"], only: "face" });
  const [own, still] = ["nearest-neighbour", "still"].map((name) => rowOf(summary, name).metrics.l2);
  const difference = summary.differences.find(
    ({ against, metric }) => against === "still" && metric === "l2",
  );
  expect(summary.scored.groups).toBe(5);
  expect(own.low).toBeLessThan(own.value);
  expect(difference.value).toBeCloseTo(own.value - still.value, 9);
  expect(difference.p < 0.05).toBe(difference.low > 0 || difference.high < 0);
  await expect(summaryOf("faces", { folds: 6 })).rejects.toThrow(/5 groups.*at least 6/);
  await expect(summaryOf("faces", { kind: ["listener"] })).rejects.toThrow(/--folds/);
});

test("another system's frames are scored in step with the real listener", async () => {
  mkdirSync(at("copy"));
  const { id, people } = faces[0];
  const write = (signals) =>
    writeFileSync(at(`copy/${id}_${people[1].id}.csv`), [...signalsCsv(signals)].join(""));
  await expect(summaryOf("faces", { frames: [at("copy")] })).rejects.toThrow(/no frames for any recording/);
  const { time, channels } = people[1].signals;
  write({ time, channels: { ...channels, headPitch: channels.headPitch.map((pitch) => pitch + 0.1) } });
  const { metrics, partnerGain } = rowOf(await summaryOf("faces", { frames: [at("copy")] }), "copy");
  expect(metrics.l2.value).toBeCloseTo(0.1, 3);
  expect(metrics.l2Shift.value).toBeCloseTo(0.1 / Math.sqrt(5), 2);
  expect(metrics.frechet.value).toBeCloseTo(0.01, 3);
  expect(metrics.pairedFrechet.value).toBeCloseTo(0.01, 3);
  expect(metrics.variation.value).toBeLessThan(1e-3);
  expect(partnerGain).toEqual({});
  write({ time: time.slice(0, 100), channels });
  await expect(summaryOf("faces", { frames: [at("copy")] })).rejects.toThrow(
    /do not cover the recording's 25.0 s/,
  );
});

test("folders of one name keep their own scores, and a file of nobody is named", async () => {
  const { id, people } = faces[0];
  const { time, channels } = people[0].signals;
  const offsets = { "a/still": 0.1, "b/still": 0.2, "c/real": 0.3 };
  for (const [name, offset] of Object.entries(offsets)) {
    mkdirSync(at(name), { recursive: true });
    const headPitch = channels.headPitch.map((pitch) => pitch + offset);
    const text = [...signalsCsv({ time, channels: { ...channels, headPitch } })].join("");
    writeFileSync(at(`${name}/${id}_${people[0].id}.csv`), text);
  }
  writeFileSync(at("a/still/typo.csv"), "");
  const summary = await summaryOf("faces", { frames: Object.keys(offsets).map(at), only: "face" });
  expect(summary.rows.slice(-3).map(({ metrics }) => metrics.l2.value.toFixed(2))).toEqual([
    "0.10",
    "0.20",
    "0.30",
  ]);
  expect(rowOf(summary, "still").metrics.movement.value).toBe(0);
  expect(summary.warnings[0]).toMatch(/no listener.*typo\.csv/);
});

test("a smile generator is not scored on the people who taught the default listener its timing", async () => {
  const [source, timer] = ["ami", await readStoredModel("default")];
  const id = ["FEE005", "FEE013", "FEE016"].find((id) =>
    timer.people.includes(personHash({ source }, { id })),
  );
  const [first, ...others] = faces.map((data) => ({ ...data, source }));
  const met = { ...first, people: first.people.with(0, { ...first.people[0], id }) };
  await writeCorpus(at("met"), [met, ...others]);
  await expect(summaryOf("met", { folds: 2, kind: ["backchannel-smile"] })).rejects.toThrow(
    /default listener.*--allow-seen/,
  );
  const options = { models: [{ stored: { people: [] } }], timer };
  const [{ test: scored }] = planRounds(await openCorpus(at("met")), options);
  expect(scored.map((one) => one.id)).toEqual(others.map((one) => one.id));
});

test("what cannot be scored is named", async () => {
  await expect(summaryOf("faces", { channels: "landmarks" })).rejects.toThrow(/needs 68 landmarks/);
  await expect(summaryOf("faces", { model: ["random"] })).rejects.toThrow(/Leave out --model random/);
  const frozen = (id) => person(id, 20, { jawOpen: () => 0.2 });
  await writeCorpus(at("frozen"), [recording("r", [frozen("a"), frozen("b")])]);
  const warnings = [];
  await expect(summaryOf("frozen", { onWarning: (text) => warnings.push(text) })).rejects.toThrow(
    /nothing to score/,
  );
  expect(warnings[0]).toMatch(/every face channel is constant/);
});

test("a corpus with no faces is scored on timing, where a rule gains only from a coupled partner", async () => {
  const gainAt = async (coupling) => {
    await writeCorpus(
      at(`voices${coupling}`),
      dyads({ dyads: 6, seconds: 90, rateHz: 20, coupling }, ["speaking"]),
    );
    const summary = await summaryOf(`voices${coupling}`, { allowSeen: true });
    expect(summary.rows.map(({ system }) => system)).toEqual(["still", "pause-rule"]);
    expect(rowOf(summary, "still").metrics).toMatchObject({ nodAuc: { value: 0.5 }, nodRate: { value: 0 } });
    return rowOf(summary, "pause-rule").partnerGain.nodAuc;
  };
  expect((await gainAt(1)).low).toBeGreaterThan(0.1);
  expect((await gainAt(0)).low).toBeLessThan(0);
});

test("one group is scored with a warning, and a corpus that is too short is explained", async () => {
  await writeCorpus(at("one"), faces.slice(0, 1));
  expect((await summaryOf("one")).warnings.join(" ")).toMatch(/need at least 2.*Intervals need at least 3/);
  await writeCorpus(at("short"), [
    recording("r", [person("a", 5, { jawOpen: Math.sin }), person("b", 5, { jawOpen: Math.cos })]),
  ]);
  await expect(summaryOf("short")).rejects.toThrow(/nothing to score.*16.7 s/);
});

test("a smile generator hears the corpus's voices", async () => {
  const talks = [...simulateCorpus({ dyads: 5, seconds: 90, rateHz: 20, audio: true })];
  const mute = talks.map((data) => ({ ...data, people: data.people.map(({ audio, ...rest }) => rest) }));
  await writeCorpus(at("voices"), talks);
  await writeCorpus(at("mute"), mute);
  const out = at("smiler");
  await trainToFolder([at("voices")], { kind: "backchannel-smile", out, seed: 0, holdout: 0.1, epochs: 1 });
  const request = { model: [out], only: "face" };
  const [heard, deaf] = [await summaryOf("voices", request), await summaryOf("mute", request)];
  const l2Of = (summary, part) => rowOf(summary, "backchannel-smile")[part].l2.value;
  for (const part of ["metrics", "wrongPartner"]) expect(l2Of(heard, part)).not.toBe(l2Of(deaf, part));
  expect([heard, deaf].map(({ warnings }) => warnings.join().includes("--keep-audio"))).toEqual([
    false,
    true,
  ]);
});

test("a model knows its training recordings under other names", async () => {
  const renamed = faces.map((data) => ({
    ...data,
    id: `new ${data.id}`,
    people: data.people.map((one) => ({ ...one, id: `new ${one.id}` })),
  }));
  await writeCorpus(at("renamed"), renamed);
  const models = [{ stored: await readModelFolder(at("model")) }];
  const [{ test: scored }] = planRounds(await openCorpus(at("renamed")), { models });
  expect(scored.map(({ id }) => id)).toEqual(trained.heldOut.map((id) => `new ${id}`));
});
