import { JSONParser } from "@streamparser/json";
import { z } from "zod";
import { POSE_CHANNELS } from "../../core/channels.js";
import { messageOf, NodlingError } from "../../core/errors.js";
import { clamp } from "../../core/math.js";
import type { Signals } from "../../core/signals.js";
import { anglesOf } from "../../perception/face/rotation.js";
import { GrowingColumns } from "../growing-columns.js";
import { checked } from "../json.js";
import { badInput, type TextFile } from "../text.js";
import { millisecondsToSeconds, type Sighting, type SignalsOptions, signalsOf } from "./sightings.js";

/** Python's results have the fields of JavaScript's, in snake case. */
function camelCased<T extends z.ZodType>(schema: T): z.ZodType<z.output<T>> {
  const camel = (key: string): string => key.replace(/_(\w)/g, (_, letter) => letter.toUpperCase());
  return z.preprocess(
    (value) =>
      value instanceof Object
        ? Object.fromEntries(Object.entries(value).map(([key, field]) => [camel(key), field]))
        : value,
    schema,
  );
}

const Categories = z.array(camelCased(z.object({ categoryName: z.string().trim(), score: z.number() })));

/** Column by column, as JavaScript has it. Python nests its rows. */
const Matrix = z.union([
  z.object({ data: z.array(z.number()).length(16) }).transform(({ data }) => data),
  z
    .array(z.array(z.number()).length(4))
    .length(4)
    .transform((rows) => rows.flatMap((_, column) => rows.map((row) => row[column]))),
]);

const Result = camelCased(
  z.object({
    time: z.number().optional(),
    timestampMs: z.number().optional(),
    timestamp: z.number().optional(),
    faceBlendshapes: z
      .array(
        z.union([Categories, z.object({ categories: Categories }).transform(({ categories }) => categories)]),
      )
      .nullish(),
    facialTransformationMatrixes: z.array(Matrix).nullish(),
  }),
).nullable();

const MAX_RESULT_CHARACTERS = 2 ** 23;

const CHANNEL_INDEX = new Map(POSE_CHANNELS.map((name, index) => [name, index]));

export function isMediaPipe({ head }: TextFile): boolean {
  return /"face_?(blendshapes|landmarks)"\s*:/i.test(head);
}

/** Face Landmarker's results, one for each frame: in a list, under `frames`, or one after another. */
export async function readMediaPipe(file: TextFile, options: SignalsOptions): Promise<Signals> {
  const values = new GrowingColumns(POSE_CHANNELS, file.name);
  const sightings: Sighting[] = [];
  let frame = 0;
  let hasShapes = false;
  let isUnitStated = true;
  await eachResult(file, (value) => {
    const result = checked(
      Result,
      value,
      `${file.name}, frame ${frame + 1}`,
      "a result of MediaPipe's Face Landmarker",
    );
    const seconds = result?.time ?? result?.timestamp ?? (result?.timestampMs ?? Number.NaN) / 1000;
    if ((result?.time ?? result?.timestamp) !== undefined) isUnitStated = false;
    const faces = result?.faceBlendshapes ?? [];
    for (let face = 0; face < Math.max(1, faces.length); face++) {
      for (const { categoryName, score } of faces[face] ?? []) {
        const index = CHANNEL_INDEX.get(categoryName);
        if (index === undefined) continue;
        values.next[index] = clamp(score);
        hasShapes = true;
      }
      const matrix = result?.facialTransformationMatrixes?.[face];
      if (matrix) values.next.set(headAngles(matrix), POSE_CHANNELS.indexOf("headPitch"));
      values.addRow();
      sightings.push({
        position: frame + 1,
        frame,
        seconds,
        isTracked: face < faces.length,
        x: matrix?.[12] ?? Number.NaN,
      });
    }
    frame++;
  });
  if (!hasShapes) {
    throw badInput(
      file.name,
      "No frame has blendshapes.",
      "Run the landmarker with outputFaceBlendshapes turned on.",
    );
  }
  if (!isUnitStated) millisecondsToSeconds(sightings);
  const { time, channels } = signalsOf({ name: file.name, unit: "frame", sightings, values }, options);
  const observed = Object.entries(channels).filter(([, column]) => !column.every(Number.isNaN));
  return { time, channels: Object.fromEntries(observed) };
}

/** MediaPipe's face space is our head space. */
function headAngles(matrix: readonly number[]): number[] {
  const scale = Math.hypot(matrix[0], matrix[1], matrix[2]);
  const { pitch, yaw, roll } = anglesOf([0, 4, 8, 1, 5, 9, 2, 6, 10].map((at) => matrix[at] / scale));
  return [pitch, yaw, roll];
}

/** Streamed, since with landmarks a second of video takes a megabyte. */
async function eachResult({ name, head, blocks }: TextFile, visit: (result: unknown) => void): Promise<void> {
  const path = /^\s*\[/.test(head) ? "$.*" : /"frames"\s*:\s*\[/.test(head) ? "$.frames.*" : "$";
  const parser = new JSONParser({ paths: [path], keepStack: false, separator: "" });
  let pending = 0;
  parser.onValue = ({ value }) => {
    pending = 0;
    visit(value);
  };
  try {
    for await (const block of blocks) {
      pending += block.length;
      parser.write(block);
      if (pending <= MAX_RESULT_CHARACTERS) continue;
      throw new NodlingError(
        "limit",
        `One frame is past the limit of ${MAX_RESULT_CHARACTERS / 2 ** 20} MB.`,
        {
          place: name,
          remedy: 'Save the results in a list, under "frames", or one a line.',
        },
      );
    }
    parser.end();
  } catch (error) {
    if (error instanceof NodlingError) throw error;
    throw badInput(name, `The JSON is cut off or damaged: ${messageOf(error)}.`, "Save it again.");
  }
}
