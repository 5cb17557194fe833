import { describe, expect, it } from "vitest";
import { loadFaceTracker } from "../../src/node/face-tracker.js";
import { CutWatcher } from "../../src/perception/face/cuts.js";
import { viewOf } from "../../src/perception/face/image.js";
import { UsualLevel } from "../../src/perception/face/usual-level.js";

describe("UsualLevel", () => {
  const levelAfter = (...stretches: [value: number, seconds: number][]) => {
    const usual = new UsualLevel({ share: 0.3, spread: 0.2, priorSeconds: 0.01 });
    return stretches
      .flatMap(([value, seconds]) => Array.from({ length: 10 * seconds }, () => usual.learn(value, 0.1)))
      .at(-1);
  };

  it("knows a resting face from the first frame, and follows a change within a second or two", () => {
    expect(levelAfter([0.25, 0.1])).toBeCloseTo(0.25, 2);
    expect(levelAfter([0, 0.1], [0.2, 1.5])).toBeCloseTo(0.2, 1);
  });

  it("does not take a smile for the resting face, at the start or when it is held", () => {
    expect(levelAfter([0.9, 20])).toBeCloseTo(0, 2);
    expect(levelAfter([0.1, 5], [0.7, 60])).toBeCloseTo(0.1, 2);
  });

  it("mends a first faint smile once the face relaxes", () => {
    expect(levelAfter([0.35, 10], [0.05, 3])).toBeCloseTo(0.05, 1);
  });
});

it.each([
  ["a cut", (frame) => (frame < 10 ? 50 : 150), [13]],
  ["a flash", (frame) => (frame === 10 ? 250 : 50), []],
  ["a fade", (frame) => 10 * frame, []],
])("%s is seen as such", (_, levelAt, expected) => {
  const cuts = new CutWatcher();
  const viewAt = (frame) =>
    viewOf({ data: new Uint8Array(1200).fill(levelAt(frame)), width: 20, height: 20 });
  expect([...Array(25).keys()].filter((frame) => cuts.seesCut(viewAt(frame), frame / 10))).toEqual(expected);
});

describe("FaceTracker", () => {
  it.each([
    [1, 1],
    [320, 240],
  ])("finds no face in a blank picture of %i × %i", async (width, height) => {
    const tracker = await loadFaceTracker();
    expect(await tracker.track({ data: new Uint8Array(4 * width * height), width, height }, 0)).toBeNull();
  });

  it("explains wrong arguments", async () => {
    const tracker = await loadFaceTracker();
    const image = { data: new Uint8Array(300), width: 10, height: 10 };
    await expect(tracker.track({ ...image, width: 11 }, 0)).rejects.toThrow(/not a picture of 11 × 10/);
    await expect(tracker.track(image, undefined)).rejects.toThrow(/needs its time/);
    await expect(loadFaceTracker({ side: "top" })).rejects.toThrow(/left, right/);
  });
});
