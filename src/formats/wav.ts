import { NodlingError } from "../core/errors.js";
import { clamp } from "../core/math.js";
import { HIGHEST_SAMPLE_RATE, LOWEST_SAMPLE_RATE } from "../perception/voice/audio.js";
import { asciiOf, type ByteChunks, ByteReader, viewOf } from "./bytes.js";
import { badInput } from "./text.js";
import { checkTime } from "./times.js";

export interface Wav {
  sampleRate: number;
  channelCount: number;
  /** Undefined where the file was streamed and states no length. */
  seconds?: number;
  /** One channel, counted from 1, or the mean of all. The sound can be read once. */
  samples(channel?: number): AsyncGenerator<Float32Array>;
}

type Decode = (view: DataView, at: number) => number;

/** By format tag and bytes per sample. */
const DECODERS: Record<string, Decode | undefined> = {
  "1/1": (view, at) => (view.getUint8(at) - 128) / 2 ** 7,
  "1/2": (view, at) => view.getInt16(at, true) / 2 ** 15,
  "1/3": (view, at) => (view.getInt8(at + 2) * 2 ** 16 + view.getUint16(at, true)) / 2 ** 23,
  "1/4": (view, at) => view.getInt32(at, true) / 2 ** 31,
  "3/4": (view, at) => view.getFloat32(at, true),
  "3/8": (view, at) => view.getFloat64(at, true),
  "6/1": (view, at) => fromALaw(view.getUint8(at) ^ 0x55),
  "7/1": (view, at) => fromMuLaw(view.getUint8(at) ^ 0xff),
};

function fromALaw(code: number): number {
  const exponent = (code >> 4) & 7;
  const step = ((code & 15) << 4) + 8;
  return ((code & 128 ? 1 : -1) * (exponent === 0 ? step : (step + 256) << (exponent - 1))) / 2 ** 15;
}

function fromMuLaw(code: number): number {
  return ((code & 128 ? -1 : 1) * (((((code & 15) << 3) + 132) << ((code >> 4) & 7)) - 132)) / 2 ** 15;
}

const EXTENSIBLE_TAG = 0xfffe;
/** An extensible header's GUID starts with a format tag only if it goes on like this. Others are vendors' own. */
const AFTER_TAG_IN_GUID = [0, 0, 0, 0, 0x10, 0, 0x80, 0, 0, 0xaa, 0, 0x38, 0x9b, 0x71];
const FRAMES_PER_CHUNK = 2 ** 14;
const SPLIT = "Cut it into shorter files.";
const EXPORT_AGAIN = "Export the sound again as 16-bit PCM WAV.";

/** A WAV file that holds compressed sound, which ffmpeg may be able to read. */
export class CompressedWavError extends NodlingError {}

export function isWav(head: Uint8Array): boolean {
  return /^(RIFF|RF64|BW64)....WAVE/s.test(asciiOf(head.subarray(0, 12)));
}

interface Encoding {
  sampleRate: number;
  channelCount: number;
  frameBytes: number;
  decode: Decode;
}

export async function openWav(name: string, bytes: ByteChunks): Promise<Wav> {
  const reader = new ByteReader(bytes);
  const magic = await reader.read(12);
  if (!isWav(magic)) {
    throw badInput(name, magic.length === 0 ? "The file is empty." : "This is not a WAV file.", EXPORT_AGAIN);
  }
  let encoding: Encoding | undefined;
  let longSize: number | undefined;
  for (let header = await reader.read(8); header.length === 8; header = await reader.read(8)) {
    const id = asciiOf(header.subarray(0, 4));
    const size = viewOf(header).getUint32(4, true);
    if (id === "data" && encoding) return wavOf(name, reader, encoding, longSize || statedSize(size));
    const body = viewOf(await reader.peek(Math.min(size, 40)));
    if (id === "fmt " && body.byteLength >= 16) encoding = encodingOf(name, body);
    if (id === "ds64" && body.byteLength >= 16) longSize = Number(body.getBigUint64(8, true));
    await reader.skip(size + (size % 2));
  }
  throw badInput(name, "The WAV file is cut off or damaged before its sound begins.", EXPORT_AGAIN);
}

/** Programs that write to a pipe cannot go back to the header, so they state 0, or about 2 or 4 GB. */
function statedSize(size: number): number | undefined {
  const isOpenEnded = size === 0 || Math.abs(size - 2 ** 31) < 2 ** 13 || size > 2 ** 32 - 2 ** 13;
  return isOpenEnded ? undefined : size;
}

function encodingOf(name: string, format: DataView): Encoding {
  const hasTagInGuid =
    format.getUint16(0, true) === EXTENSIBLE_TAG &&
    format.byteLength >= 40 &&
    AFTER_TAG_IN_GUID.every((byte, at) => format.getUint8(26 + at) === byte);
  const tag = format.getUint16(hasTagInGuid ? 24 : 0, true);
  const channelCount = format.getUint16(2, true);
  const sampleRate = format.getUint32(4, true);
  const sampleBytes = Math.ceil(format.getUint16(14, true) / 8);
  if (sampleRate < LOWEST_SAMPLE_RATE || sampleRate > HIGHEST_SAMPLE_RATE) {
    const problem = `The sample rate, ${sampleRate} Hz, is outside ${LOWEST_SAMPLE_RATE} to ${HIGHEST_SAMPLE_RATE} Hz.`;
    throw badInput(name, problem, "Export the sound again at 16000 or 48000 Hz.");
  }
  if (channelCount < 1 || channelCount > 64) {
    throw badInput(name, `The WAV file states ${channelCount} channels, outside 1 to 64.`, EXPORT_AGAIN);
  }
  const decode = DECODERS[`${tag}/${sampleBytes}`];
  // 24 bits that take up four bytes each are not packed integers.
  const isPadded = sampleBytes === 3 && format.getUint16(12, true) === 4 * channelCount;
  if (decode && !isPadded)
    return { sampleRate, channelCount, frameBytes: sampleBytes * channelCount, decode };
  throw new CompressedWavError("bad-input", `The WAV file has an unusual encoding (format ${tag}).`, {
    place: name,
    remedy: EXPORT_AGAIN,
  });
}

function wavOf(name: string, reader: ByteReader, encoding: Encoding, size?: number): Wav {
  const { sampleRate, channelCount, frameBytes } = encoding;
  const secondsOf = (byteCount: number): number => Math.floor(byteCount / frameBytes) / sampleRate;
  checkTime(secondsOf(size ?? 0), { place: name }, SPLIT);

  async function* samples(channel?: number): AsyncGenerator<Float32Array> {
    if (channel !== undefined && !(channel >= 1 && channel <= channelCount)) {
      throw badInput(
        name,
        `There is no channel ${channel}: the sound has ${channelCount}.`,
        "Channels count from 1.",
      );
    }
    let done = 0;
    for (;;) {
      const bytes = await reader.read(Math.min(FRAMES_PER_CHUNK * frameBytes, (size ?? Infinity) - done));
      const chunk = decodeFrames(bytes, encoding, channel);
      const broken = chunk.findIndex((sample) => !Number.isFinite(sample));
      if (broken >= 0) {
        const place = `${name}, at ${secondsOf(done + broken * frameBytes).toFixed(3)} s`;
        throw badInput(place, "A sample is not a finite number.", EXPORT_AGAIN);
      }
      done += bytes.length;
      checkTime(secondsOf(done), { place: name }, SPLIT);
      if (chunk.length === 0) break;
      yield chunk;
    }
    if (size !== undefined && size - done >= frameBytes) {
      const problem = `The file is cut off: it holds ${secondsOf(done).toFixed(2)} of ${secondsOf(size).toFixed(2)} s.`;
      throw badInput(name, problem, "Copy or export it again.");
    }
    if (done < frameBytes) throw badInput(name, "The WAV file holds no sound.", "Check the recording.");
  }
  return { sampleRate, channelCount, seconds: size && secondsOf(size), samples };
}

function decodeFrames(
  bytes: Uint8Array,
  { channelCount, frameBytes, decode }: Encoding,
  channel?: number,
): Float32Array {
  const view = viewOf(bytes);
  const samples = new Float32Array(Math.floor(bytes.length / frameBytes));
  const [first, count] = channel === undefined ? [0, channelCount] : [channel - 1, 1];
  for (let mixed = first; mixed < first + count; mixed++) {
    const offset = (mixed * frameBytes) / channelCount;
    for (let i = 0; i < samples.length; i++) samples[i] += decode(view, offset + i * frameBytes) / count;
  }
  return samples;
}

/** A 16-bit WAV file from channels of equal length. */
export function wavBytes(channels: readonly Float32Array[], sampleRate: number): Uint8Array {
  const frameBytes = 2 * channels.length;
  const size = channels[0].length * frameBytes;
  const bytes = new Uint8Array(44 + size);
  const view = viewOf(bytes);
  bytes.set(new TextEncoder().encode("RIFF    WAVEfmt                     data"));
  view.setUint32(4, 36 + size, true);
  view.setUint32(16, 16, true);
  view.setUint16(20, 1, true);
  view.setUint16(22, channels.length, true);
  view.setUint32(24, sampleRate, true);
  view.setUint32(28, sampleRate * frameBytes, true);
  view.setUint16(32, frameBytes, true);
  view.setUint16(34, 16, true);
  view.setUint32(40, size, true);
  for (const [channel, samples] of channels.entries()) {
    for (let i = 0; i < samples.length; i++) {
      const level = clamp(Math.round(samples[i] * 2 ** 15), -(2 ** 15), 2 ** 15 - 1);
      view.setInt16(44 + i * frameBytes + 2 * channel, level, true);
    }
  }
  return bytes;
}
