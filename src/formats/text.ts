import { getBOMEncoding, TextDecoder } from "@exodus/bytes/encoding-lite.js";
import { NodlingError } from "../core/errors.js";
import { type ByteChunks, ByteReader } from "./bytes.js";

/** A text file on its way in. Every line ends in `\n`, whatever system wrote it. */
export interface TextFile {
  /** For errors. */
  name: string;
  /** The first lines, by which a format is recognised. */
  head: string;
  /** All of the text, in blocks of whole lines, unless a line is longer than `LONG_LINE`. It can be read once. */
  blocks: AsyncIterable<string>;
}

/** Anything that can say where it is in a file, such as a row. */
export interface Placed {
  readonly place: string;
}

export type OnWarning = (warning: string) => void;

const HEAD_CHARACTERS = 2 ** 16;

export const LONG_LINE = 2 ** 20;

/** Of a file that is read whole, such as a transcript. */
const MAX_WHOLE_CHARACTERS = 2 ** 27;

/** Stands for a byte that is no UTF-8. It does no harm in a title or in a column that nobody reads. */
const UNDECODED = "\uffff";

export function badInput(place: string, problem: string, remedy: string): NodlingError {
  return new NodlingError("bad-input", problem, { place, remedy });
}

/** Users' text for a message: on one line, and short. */
export function quoted(text: string): string {
  return JSON.stringify((text.length > 40 ? `${text.slice(0, 40)}…` : text).replaceAll(UNDECODED, "?"));
}

/** Refuses text in an older encoding, where one byte is ü on one computer and ь on the next. */
export function checkDecoded(text: string, placeAt: (offset: number) => Placed): string {
  const offset = text.indexOf(UNDECODED);
  if (offset < 0) return text;
  const lineStart = text.lastIndexOf("\n", offset) + 1;
  const [around] = text.slice(Math.max(lineStart, offset - 15), offset + 15).split("\n");
  throw badInput(
    placeAt(offset).place,
    `${quoted(around)} is not UTF-8, and an older encoding such as Windows-1252 does not say which letters it means.`,
    'Save the file as UTF-8; in a spreadsheet, choose "CSV UTF-8".',
  );
}

export function listed(names: readonly string[]): string {
  return names.slice(0, 12).map(quoted).join(", ") + (names.length > 12 ? ", …" : "");
}

/** A name without what people vary in typing it: letter case, spaces, separators and the unit `(s)`. */
export function fold(name: string): string {
  return name
    .normalize()
    .toLowerCase()
    .replace(/[([](s|sec|seconds)[)\]]|[\s_.\u200b-]/g, "");
}

export async function openText(name: string, content: ByteChunks | string): Promise<TextFile> {
  const bytes = typeof content === "string" ? [new TextEncoder().encode(content)] : content;
  const blocks = wholeLines(decode(name, new ByteReader(bytes)));
  let start = "";
  while (start.length < HEAD_CHARACTERS) {
    const { done, value } = await blocks.next();
    if (done) break;
    start += value;
  }
  if (start.trim() === "") throw badInput(name, "The file is empty.", "Check that it was saved completely.");
  async function* all(): AsyncGenerator<string> {
    yield start;
    yield* blocks;
  }
  return { name, head: start.slice(0, start.indexOf("\n", HEAD_CHARACTERS) + 1 || undefined), blocks: all() };
}

export async function wholeText({ name, blocks }: TextFile): Promise<string> {
  let text = "";
  for await (const block of blocks) {
    text += block;
    if (text.length <= MAX_WHOLE_CHARACTERS) continue;
    throw new NodlingError("limit", `The text is past the limit of ${MAX_WHOLE_CHARACTERS / 2 ** 20} MB.`, {
      place: name,
      remedy: "Check that it is the right file, or split the recording.",
    });
  }
  return checkDecoded(text, (offset) => lineAt(name, text, offset));
}

/** Names a place in a text by its line. Lines are counted only when there is an error to place. */
export function lineAt(name: string, text: string, offset: number): Placed {
  return {
    get place(): string {
      return `${name}, line ${text.slice(0, offset).split("\n").length}`;
    },
  };
}

async function* decode(name: string, reader: ByteReader): AsyncGenerator<string> {
  const encoding = getBOMEncoding(await reader.peek(3)) ?? "utf-8";
  // Node's own decoder makes strings of two bytes a character, which slows everything after it by a quarter.
  const decoder = new TextDecoder(encoding);
  // Valid text may hold the replacement character too: Whisper writes it.
  const validator = new TextDecoder(encoding, { fatal: true });
  let isValid = true;
  const textOf = (chunk?: Uint8Array): string => {
    const options = { stream: chunk !== undefined };
    const text = decoder.decode(chunk, options);
    if (text.includes("\0")) {
      const remedy = 'Save it as UTF-8 text; from a workbook, choose "CSV UTF-8".';
      throw badInput(name, "This is not a text file.", remedy);
    }
    try {
      if (isValid) validator.decode(chunk, options);
    } catch {
      isValid = false;
    }
    return isValid ? text : text.replaceAll("\ufffd", UNDECODED);
  };
  for await (const chunk of reader.chunks()) yield textOf(chunk);
  yield textOf();
}

function unixEnds(text: string): string {
  if (!text.includes("\r")) return text;
  // Splitting is several times quicker than a pattern, and settles nearly every file.
  const joined = text.split("\r\n").join("\n");
  return joined.includes("\r") ? text.replace(/\r{1,2}\n|\r/g, "\n") : joined;
}

async function* wholeLines(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = "";
  for await (const chunk of chunks) {
    // A last `\r` may be half of `\r\n`, so it waits for the next chunk.
    const end = chunk.lastIndexOf("\n") + 1 || chunk.replace(/\r{1,2}$/, "").lastIndexOf("\r") + 1;
    if (end > 0) yield unixEnds(rest + chunk.slice(0, end));
    rest = end > 0 ? chunk.slice(end) : rest + chunk;
    if (rest.length < LONG_LINE) continue;
    yield rest;
    rest = "";
  }
  if (rest !== "") yield unixEnds(rest);
}
