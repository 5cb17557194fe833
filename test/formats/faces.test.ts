import { describe, expect, test } from "vitest";
import { LANDMARK_CHANNELS } from "../../src/core/channels.js";
import { openNpy } from "../../src/formats/npy.js";
import { readSignals } from "../../src/formats/read-signals.js";
import { openText } from "../../src/formats/text.js";
import { landmarksOf } from "../../src/perception/face/landmark-map.js";
import {
  IMOTIONS_AFFDEX,
  LIVE_LINK,
  MEDIAPIPE,
  MEDIAPIPE_PYTHON,
  npy,
  OPENFACE,
  PY_FEAT,
} from "./examples.js";

/** As plain rounded lists, with the time among them. */
async function read(text, options) {
  const { time, channels } = await readSignals(await openText("f", text), options);
  const round = (column) => Array.from(column, (value) => Number(value.toFixed(3)) + 0);
  return Object.fromEntries(
    Object.entries({ time, ...channels }).map(([name, column]) => [name, round(column)]),
  );
}

describe("OpenFace", () => {
  test("has our signs and scale, and a failed or unsure frame is missing", async () => {
    expect(await read(OPENFACE)).toEqual({
      time: [0, 0.04, 0.08, 0.12],
      mouthSmileLeft: [0.5, NaN, NaN, 1],
      mouthSmileRight: [0.5, NaN, NaN, 1],
      mouthRollLower: [1, NaN, NaN, 0],
      headPitch: [0.1, NaN, NaN, 0.1],
      headYaw: [-0.2, NaN, NaN, -0.2],
      headRoll: [-0.3, NaN, NaN, -0.3],
      x_0: [400, NaN, NaN, 401],
    });
  });

  test("reads the same in another letter case, or with a note in Windows-1252", async () => {
    const noted = Buffer.from(OPENFACE.replaceAll("\n", ", geprüft\n"), "latin1");
    for (const text of [OPENFACE.toLowerCase(), OPENFACE.toUpperCase(), [noted]])
      expect(await read(text)).toEqual(await read(OPENFACE));
  });

  test("millimetres are never taken for pixels", async () => {
    expect(await read(OPENFACE.replace("x_0", "other"))).not.toHaveProperty("x_0");
  });

  test("unusable timestamps need a frame rate", async () => {
    const stuck = OPENFACE.replace(/0\.\d{3},/g, "0,");
    await expect(read(stuck)).rejects.toThrow(/f, row 3: The timestamps are unusable.*"fps"/);
    expect((await read(stuck, { fallbackFps: 10 })).time).toEqual([0, 0.1, 0.2, 0.3]);
    expect((await read(OPENFACE, { fallbackFps: 10 })).time[1]).toBe(0.04);
    expect((await read(OPENFACE, { fps: 10 })).time[1]).toBe(0.1);
  });

  test.each(["frame", "other"])("a row of units is no frame, with a column %j", async (name) => {
    const text = `${name},timestamp,success,gaze_angle_x,AU12_r\n-,-,-,rad,-\n1,0,1,0,1.6\n2,0,1,0,3.2\n3,0,1,0,0\n4,0,1,0,0`;
    for (const options of [{ fallbackFps: 10 }, { fps: 10 }])
      await expect(read(text, options)).rejects.toThrow(/f, row 2: .*row of units/);
  });

  test("decimal commas among commas are refused", async () => {
    await expect(read(OPENFACE.replaceAll(".", ","))).rejects.toThrow(/row 2: .*decimal/);
  });

  test("two faces are told apart by place, whatever their ids", async () => {
    const rows = [
      "1,0,0,1,-90,1.6",
      "1,1,0,1,80,3.2",
      "2,0,0.04,1,85,3.2",
      "2,1,0.04,1,-95,1.6",
      "3,0,0.08,1,80,3.2",
    ];
    const text = `frame,face_id,timestamp,success,pose_Tx,AU12_r\n${rows.join("\n")}`;
    expect((await read(text, { side: "left" })).mouthSmileLeft).toEqual([0.5, 0.5, NaN]);
    expect((await read(text, { side: "right" })).mouthSmileLeft).toEqual([1, 1, 1]);
    await expect(read(text)).rejects.toThrow(/two or more faces.*side/);
  });
});

describe("py-feat", () => {
  test("is timed by its frame numbers", async () => {
    await expect(read(PY_FEAT)).rejects.toThrow(/no timestamps/);
    expect(await read(PY_FEAT, { fps: 20 })).toMatchObject({
      time: [0, 0.1, 0.2],
      mouthSmileLeft: [0.75, NaN, 0.25],
      headPitch: [-0.175, NaN, -0.175],
      headYaw: [-0.524, NaN, -0.524],
    });
  });

  test("whole seconds in approx_time give the frame rate", async () => {
    const rows = Array.from({ length: 80 }, (_, frame) => `1,0.5,${frame},00:0${Math.floor(frame / 25)}`);
    expect((await read(`FaceScore,AU12,frame,approx_time\n${rows.join("\n")}`)).time[30]).toBe(1.2);
  });

  test("angles in radians give way to those of the landmarks", async () => {
    const rows = [0, 0, 0.2].map((pitch, frame) => [
      1,
      0.5,
      frame,
      0.1,
      0,
      0,
      ...landmarksOf({ head: { pitch } }),
    ]);
    const text = [["FaceScore,AU12,frame,Pitch,Roll,Yaw", ...LANDMARK_CHANNELS], ...rows].join("\n");
    expect((await read(text, { fps: 25 })).headPitch[2]).toBeCloseTo(0.2, 1);
  });
});

test("Live Link Face counts frames in its timecode, also past midnight", async () => {
  expect(await read(LIVE_LINK)).toEqual({
    time: [0, 0.033, 0.067],
    jawOpen: [0.5, NaN, 0.25],
    jawLeft: [1, NaN, 0],
    headYaw: [0.1, NaN, 0.1],
    headPitch: [-0.2, NaN, -0.2],
    headRoll: [0.3, NaN, 0.3],
  });
});

test("iMotions counts milliseconds, and other sensors' rows are passed over", async () => {
  expect(await read(IMOTIONS_AFFDEX)).toMatchObject({
    time: [0.1, 0.133],
    mouthSmileRight: [0.5, 1],
    browDownLeft: [0.1, 0],
    headPitch: [-0.157, -0.157],
  });
});

const SENSORS = `Timestamp,EventSource,GSR,EventSource,Smile,Brow Furrow`;

test("iMotions' row of display names is not the header", async () => {
  const text = `#Display name,${SENSORS}\n#Short unit,ms,,uS,,,\n#DATA\nRow,${SENSORS}\n1,100,,,1,50,0\n2,133,,,1,50,0`;
  expect((await read(text)).time).toEqual([0.1, 0.133]);
});

test("an iMotions row that AFFDEX marks as its own, with no scores, is missing", async () => {
  expect(await read(`${SENSORS}\n100,,,1,50,0\n110,1,3.1,,,\n133,,,1,,\n166,,,1,100,0`)).toMatchObject({
    time: [0.1, 0.133, 0.166],
    mouthSmileLeft: [0.5, NaN, 1],
  });
});

test.each([
  ["milliseconds", (ms) => ms],
  ["dates", (ms) => `20170102_030405${ms}`],
])("iMotions' older export repeats the face in other sensors' rows, with %s for times", async (_, stamp) => {
  const rows = [
    ["Emotient FACET", 100, 3, 0],
    ["ET", 110, 3, 0],
    ["Emotient FACET|ET", 133, 4, 1],
    ["ET", 140, 4, 1],
  ].map(([source, ms, frame, evidence]) => [source, stamp(ms), ms, frame, 1, 80, evidence]);
  const header = "EventSource,Timestamp,MediaTime,FrameNo,NoOfFaces,FaceRect X,AU12 Evidence";
  expect(await read([header, ...rows].join("\n"))).toMatchObject({
    time: [0.1, 0.133],
    mouthSmileLeft: [0.5, 0.909],
  });
});

test("iMotions' dated rows from before the stimulus are passed over", async () => {
  const text =
    "Timestamp,MediaTime,AU12 Evidence\n20170102_030404000,,2\n20170102_030405100,100,1\n20170102_030405133,133,1";
  expect((await read(text)).time).toEqual([0.1, 0.133]);
});

test("MediaPipe's timestampMs counts milliseconds however far apart the frames are", async () => {
  expect((await read(MEDIAPIPE.replace('"timestampMs":40', '"timestampMs":2000'))).time).toEqual([0, 2]);
});

test.each([MEDIAPIPE, `{"frames": ${MEDIAPIPE}}`, MEDIAPIPE_PYTHON])(
  "MediaPipe's results, form %#",
  async (text) => {
    expect(await read(text)).toEqual({
      time: [0, 0.04],
      jawOpen: [0.5, NaN],
      headPitch: [0.25, NaN],
      headYaw: [0, NaN],
      headRoll: [0, NaN],
    });
    await expect(read(text.slice(0, -9))).rejects.toThrow(/cut off/);
  },
);

test.each([
  ["|i1", Int8Array],
  ["<f2", Float16Array],
])("a NumPy array of type %s is read", async (type, Values) => {
  const header = Buffer.from(npy([2], []).toString("latin1").replace("<f8", type), "latin1");
  const { rows } = await openNpy("a.npy", [header, new Uint8Array(Values.of(-3, 100).buffer)]);
  expect(await rows(0, 2)).toEqual(Float64Array.of(-3, 100));
});

test("a NumPy array reads the same in either order, and a cut-off one is refused", async () => {
  const lastRow = async (bytes) => (await openNpy("a.npy", [bytes])).rows(1, 2);
  expect(await lastRow(npy([2, 3], [1, 2, 3, 4, 5, 6]))).toEqual(Float64Array.of(4, 5, 6));
  expect(await lastRow(npy([2, 3], [1, 4, 2, 5, 3, 6], true))).toEqual(Float64Array.of(4, 5, 6));
  await expect(lastRow(npy([2, 3], [1, 2, 3, 4]))).rejects.toThrow(/cut off/);
});
