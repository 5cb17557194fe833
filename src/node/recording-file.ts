// One recording in one file: blocks of data, a JSON index of them, and a trailer that finds the index.
// docs/corpora.md describes the layout.
import { type FileHandle, open } from "node:fs/promises";
import { crc32 } from "node:zlib";
import { NodlingError } from "../core/errors.js";
import type { Span } from "../core/events.js";
import { clamp } from "../core/math.js";
import { evenTimes } from "../core/signals.js";
import { bytesOf, digest } from "../corpus/hash.js";
import { sampleRange, settleRecording } from "../corpus/memory-recording.js";
import {
  AUDIO_RATE_HZ,
  type ReadOptions,
  type Recording,
  type RecordingData,
  type RecordingInfo,
  rowCount,
  type Track,
} from "../corpus/recording.js";
import { fileError, writeAtomically } from "./files.js";

const SIGNATURE = "nodling1";
const TRAILER_BYTES = 8 + SIGNATURE.length;
const AUDIO_BLOCK_SAMPLES = 10 * AUDIO_RATE_HZ;
const PCM_SCALE = 32_767;

type Block = [offset: number, bytes: number, checksum: number];

interface PersonBlocks {
  /** Words, events and annotated spans, as JSON. */
  annotations: Block;
  /** In the order of the person's `channels`. */
  columns: Block[];
  audio: Block[];
}

interface Index {
  info: RecordingInfo;
  blocks: PersonBlocks[];
}

export function writeRecordingFile(path: string, data: RecordingData): Promise<void> {
  const { info, tracks } = settleRecording(data);
  const chunks: Uint8Array[] = [];
  let offset = 0;
  const add = (view: ArrayBufferView): Block => {
    const bytes = bytesOf(view);
    chunks.push(bytes);
    offset += bytes.length;
    return [offset - bytes.length, bytes.length, crc32(bytes)];
  };
  const blocks = tracks.map(({ signals, ...annotations }, person) => ({
    annotations: add(Buffer.from(JSON.stringify(annotations))),
    columns: Object.values(signals.channels).map(add),
    audio: toPcmBlocks(data.people[person].audio).map(add),
  }));
  const hash = digest([JSON.stringify([{ ...info, fingerprint: undefined, notes: undefined }, blocks])]);
  const [, bytes, checksum] = add(
    Buffer.from(JSON.stringify({ info: { ...info, hash }, blocks } satisfies Index)),
  );
  return writeAtomically(path, [...chunks, bytesOf(Uint32Array.of(bytes, checksum)), SIGNATURE]);
}

function toPcmBlocks(audio: Float32Array = new Float32Array()): Int16Array[] {
  const pcm = new Int16Array(audio.length);
  for (let i = 0; i < pcm.length; i++) pcm[i] = Math.round(clamp(audio[i], -1, 1) * PCM_SCALE);
  return Array.from({ length: Math.ceil(pcm.length / AUDIO_BLOCK_SAMPLES) }, (_, block) =>
    pcm.subarray(block * AUDIO_BLOCK_SAMPLES, (block + 1) * AUDIO_BLOCK_SAMPLES),
  );
}

/** Reads the index alone. Columns and audio are read, and checked, when they are asked for. */
export async function openRecordingFile(path: string): Promise<Recording> {
  const index = await withFile(path, async (file) => {
    const end = (await file.stat()).size - TRAILER_BYTES;
    const trailer = Buffer.alloc(TRAILER_BYTES);
    await file.read(trailer, 0, TRAILER_BYTES, Math.max(0, end));
    const bytes = trailer.readUInt32LE(0);
    if (trailer.toString("latin1", 8) !== SIGNATURE || bytes > end)
      throw damaged(path, "It is cut off or no recording.");
    return parseJson<Index>(await readBlock(file, path, [end - bytes, bytes, trailer.readUInt32LE(4)]));
  });
  return {
    ...index.info,
    signalsHash: signalsHashOf(index),
    read: (options) => readTracks(path, index, options),
    readAudio: async (person, span) =>
      index.info.people[person].hasAudio ? readAudio(path, index.blocks[person].audio, span) : undefined,
  };
}

/** From the columns' lengths and checksums, whichever person comes first. */
function signalsHashOf({ info, blocks }: Index): string | undefined {
  const people = blocks.map(({ columns }, person) =>
    columns
      // Adding a transcript adds `speaking`, so that counts only where there is nothing else.
      .filter((_, column) => columns.length === 1 || info.people[person].channels[column] !== "speaking")
      .map(([, ...content]) => content)
      .join(),
  );
  return people.some(Boolean) ? digest([JSON.stringify(people.sort())]) : undefined;
}

function readTracks(path: string, { info, blocks }: Index, { channels }: ReadOptions = {}): Promise<Track[]> {
  const time = evenTimes(rowCount(info), info.rateHz);
  const readTrack = async (
    file: FileHandle,
    { annotations, columns }: PersonBlocks,
    names: string[],
  ): Promise<Track> => {
    const wanted = names.filter((name) => channels?.includes(name) ?? true);
    const [text, ...values] = await Promise.all(
      [annotations, ...wanted.map((name) => columns[names.indexOf(name)])].map((block) =>
        readBlock(file, path, block),
      ),
    );
    const named = wanted.map((name, column) => [name, new Float32Array(values[column])]);
    return {
      ...parseJson<Omit<Track, "signals">>(text),
      signals: { time, channels: Object.fromEntries(named) },
    };
  };
  return withFile(path, (file) =>
    Promise.all(info.people.map((person, index) => readTrack(file, blocks[index], person.channels))),
  );
}

function readAudio(path: string, blocks: Block[], span: Span): Promise<Float32Array> {
  const [from, to] = sampleRange(
    span,
    blocks.reduce((samples, [, bytes]) => samples + bytes / 2, 0),
  );
  return withFile(path, async (file) => {
    const audio = new Float32Array(to - from);
    for (let next = from; next < to;) {
      const pcm = new Int16Array(await readBlock(file, path, blocks[Math.floor(next / AUDIO_BLOCK_SAMPLES)]));
      for (let i = next % AUDIO_BLOCK_SAMPLES; i < pcm.length && next < to; i++)
        audio[next++ - from] = pcm[i] / PCM_SCALE;
    }
    return audio;
  });
}

async function readBlock(
  file: FileHandle,
  path: string,
  [offset, length, checksum]: Block,
): Promise<ArrayBuffer> {
  const bytes = new Uint8Array(length);
  await file.read(bytes, 0, length, offset);
  if (crc32(bytes) !== checksum) throw damaged(path, "Its content does not match its checksum.");
  return bytes.buffer;
}

function parseJson<T>(bytes: ArrayBuffer): T {
  return JSON.parse(new TextDecoder().decode(bytes));
}

async function withFile<T>(path: string, use: (file: FileHandle) => Promise<T>): Promise<T> {
  let file: FileHandle | undefined;
  try {
    file = await open(path);
    return await use(file);
  } catch (error) {
    throw fileError(error, path);
  } finally {
    await file?.close();
  }
}

function damaged(path: string, cause: string): NodlingError {
  return new NodlingError("damaged-corpus", `This recording is damaged. ${cause}`, {
    place: path,
    remedy: "Restore the file from a copy, or delete it and import the recording again.",
  });
}
