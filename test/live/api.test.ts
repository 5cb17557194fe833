import { describe, expect, test, vi } from "vitest";
import { createListener, loadModel } from "../../src/node/index.js";
import { attachOpenAIRealtime } from "../../src/outputs/agents/index.js";
import { drive, smiling, talking, valuesOf } from "./support.js";

const talkAndSmile = (listener, span = { to: 30 }) =>
  drive(listener, span, (now) => listener.see({ ...talking(now), ...smiling(now) }));

test("gains of zero leave a face that does not move", async () => {
  const listener = await createListener({ gains: { nod: 0, smile: 0, blink: 0, gaze: 0, head: 0 } });
  const { frames, gestures } = talkAndSmile(listener);
  expect(gestures).toEqual([]);
  expect(new Set(frames.flatMap(valuesOf))).toEqual(new Set([0]));
});

test("vocal backchannels come only when asked for, and carry an expiry", async () => {
  const listener = await createListener();
  expect(talkAndSmile(listener, { to: 60 }).count("backchannel")).toBe(0);
  listener.setGains({ backchannel: 1 });
  const backchannel = talkAndSmile(listener, { from: 60, to: 120 }).gestures.find(
    ({ label }) => label === "backchannel",
  );
  expect(backchannel.expires).toBeGreaterThan(backchannel.start);
});

test("trigger starts a gesture of the given size, and a nod goes down", async () => {
  const listener = await createListener({ gains: { head: 0 } });
  listener.trigger("nod", { intensity: 0.5 });
  const { frames, gestures } = drive(listener, { to: 0.7, fps: 200 });
  expect(gestures).toMatchObject([{ label: "nod", start: 0, intensity: 0.5, cause: "trigger" }]);
  expect(Math.max(...frames.map(({ head }) => head.pitch))).toBeCloseTo(0.105, 2);
});

test("suppress holds a gesture back for a time, or until released", async () => {
  const listener = await createListener();
  listener.suppress("smile", 20_000);
  const release = listener.suppress("nod");
  const held = talkAndSmile(listener, { to: 20 });
  expect([held.count("nod"), held.count("smile")]).toEqual([0, 0]);
  release();
  const free = talkAndSmile(listener, { from: 20, to: 50 });
  expect(Math.min(free.count("nod"), free.count("smile"))).toBeGreaterThan(0);
});

test("reset starts again from the seed, on a new clock", async () => {
  const listener = await createListener({ seed: 3 });
  const first = talkAndSmile(listener);
  listener.setState("speaking");
  listener.reset();
  expect(talkAndSmile(listener).frames).toEqual(first.frames);
});

test("a closed listener says so", async () => {
  const listener = await createListener();
  let closings = 0;
  listener.on("close", () => closings++);
  listener.close();
  listener.close();
  expect(closings).toBe(1);
  expect(() => listener.update(0)).toThrow(/closed/);
});

test("see takes MediaPipe's result", async () => {
  const listener = await createListener();
  const { count } = drive(listener, { to: 7 }, (now) => {
    const categories = Object.entries({ _neutral: 0, ...smiling(now) }).map(([categoryName, score]) => ({
      categoryName,
      score,
    }));
    listener.see({ faceBlendshapes: now < 1 ? [] : [{ categories }] });
  });
  expect(count("smile")).toBe(1);
});

test("an interim text is replaced by the next, so each word is read once", async () => {
  const words: string[] = [];
  const model = await loadModel();
  const start = (options) => {
    const responder = model.start(options);
    return { step: (percept) => (words.push(...percept.words) >= 0 ? responder.step(percept) : undefined) };
  };
  const listener = await createListener({ model: { ...model, start } });
  listener.read("That was", { final: false });
  listener.read("that was a heart", { final: false });
  listener.read("That was a hard week.", { final: true });
  listener.read("that", { final: false });
  listener.update(0);
  listener.update(200);
  expect(words).toEqual(["that", "was", "a", "heart", "hard", "week", "that"]);
});

describe("tact", () => {
  const answerToSmile = async (prepare, settings = {}) => {
    const listener = await createListener(settings);
    const { count } = drive(listener, { to: 9 }, (now) => {
      if (now === 3.5) prepare(listener);
      listener.see({ speaking: 0, ...smiling(now) });
    });
    return { nods: count("nod"), smiles: count("smile") };
  };

  test("good news with a smile gets a smile", async () => {
    expect(await answerToSmile((listener) => listener.read("my daughter got married last week"))).toEqual({
      nods: 0,
      smiles: 1,
    });
  });

  test.each([
    ["bad news", (listener) => listener.read("my father died last week")],
    ["suppress", (listener) => listener.suppress("smile")],
    ["sombre", (listener) => listener.setSombre(true)],
  ])("%s turns the smile into a nod", async (_, prepare) => {
    expect(await answerToSmile(prepare)).toEqual({ nods: 1, smiles: 0 });
  });
});

describe("bad input", () => {
  test.each([
    [{ preset: "eager" }, /Unknown preset "eager".*attentive/],
    [{ gains: { nod: -1 } }, /gain of nod/],
    [{ gains: { wink: 1 } }, /Unknown behaviour "wink"/],
    [{ seed: 0.5 }, /seed/],
    [{ model: "no such folder" }, /no such folder/],
    [{ model: 3 }, /not a model/],
  ])("createListener(%o)", async (options, message) => {
    await expect(createListener(options)).rejects.toThrow(message);
  });

  test.each([
    [(listener) => listener.hear(Float32Array.of(0, Number.NaN), { sampleRate: 16_000 }), /NaN/],
    [(listener) => listener.hear(new Float32Array(9), { sampleRate: 48 }), /sample rate is 48/],
    [(listener) => listener.hear(new Float32Array(9)), /sample rate/],
    [(listener) => listener.hear(Buffer.alloc(8), { sampleRate: 16_000 }), /Float32Array/],
    [(listener) => listener.see({ smile: 1 }), /no channel "smile"/],
    [(listener) => listener.see({ faceLandmarks: [[]], faceBlendshapes: [] }), /outputFaceBlendshapes/],
    [(listener) => listener.see({ jawOpen: "1" }), /must be a number/],
    [(listener) => listener.see({ jawOpen: 1 }, { time: Date.now() }), /jumped/],
    [(listener) => listener.setState("talking"), /Unknown state/],
    [(listener) => listener.trigger("wink"), /Unknown gesture/],
    [(listener) => listener.update(1000), /backwards/],
    [(listener) => listener.update(Date.now()), /jumped/],
    [(listener) => listener.update(Number.NaN), /finite/],
    [(listener) => listener.update(1e308), /finite/],
  ])("%s names its cause and spoils nothing", async (misuse, message) => {
    const [listener, twin] = [await createListener(), await createListener()];
    for (const each of [listener, twin]) talkAndSmile(each, { to: 3 });
    expect(() => misuse(listener)).toThrow(message);
    const rest = { from: 3, to: 6 };
    expect(talkAndSmile(listener, rest).frames).toEqual(talkAndSmile(twin, rest).frames);
  });
});

test("a beginner's slips are named", async ({ onTestFinished }) => {
  await expect(createListener({ somber: true })).rejects.toThrow(/Unknown option "somber".*sombre/);
  await expect(createListener("calm")).rejects.toThrow(/must be an object/);
  expect(() => attachOpenAIRealtime(createListener(), new EventTarget())).toThrow(/await createListener/);

  const warn = vi.spyOn(console, "warn").mockImplementation(() => {});
  onTestFinished(() => warn.mockRestore());
  const warningsAt = async (step) => {
    const listener = await createListener();
    for (let frame = 0; frame < 1000; frame++) listener.update(frame * step);
    return warn.mock.calls.length;
  };
  expect([await warningsAt(1), await warningsAt(1 / 60)]).toEqual([0, 1]);
});
