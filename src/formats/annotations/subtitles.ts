import { decodeHTML } from "entities/decode";
import { parseClock } from "../table/numbers.js";
import { badInput, quoted, type TextFile, wholeText } from "../text.js";
import { checkSpan } from "../times.js";
import { withoutRepeats } from "./highlights.js";
import { type Annotation, type Tier, tiersBySpeaker } from "./tiers.js";

const TIMING = /^(\d\S*?)\s*-->\s*(\S*)/;
/** A number, or Teams' `a1/9-0`. */
const CUE_NAME = /^[\da-f/-]*\d$/;
/** Teams, and the WebVTT standard. */
const VOICE = /<v(?:\.[^\s<>]*)?\s([^<>]*)>/;
/** Zoom's `Name: text` and WhisperX's `[SPEAKER_00]: text`. */
const PREFIX = /^\[?([^:[\]\n]{1,60})\]?:\s+/;

export function isSubtitles({ head }: TextFile): boolean {
  return /^\s*WEBVTT/.test(head) || /^[ \t]*[\d:.,]+ *-->/m.test(head);
}

/** WebVTT and SRT. */
export async function readSubtitles(file: TextFile): Promise<Tier[]> {
  const lines = (await wholeText(file)).split("\n").map((line) => line.trim());
  const cues: Annotation[] = [];
  let open: Annotation | undefined;
  for (const [index, line] of lines.entries()) {
    const timing = TIMING.exec(line);
    if (timing) {
      const at = { place: `${file.name}, line ${index + 1}` };
      const [start, end] = [parseClock(timing[1]), parseClock(timing[2])];
      if (start === undefined || end === undefined) {
        throw badInput(
          at.place,
          `${quoted(line)} is not a pair of times.`,
          "Write them like 00:01:02.500 --> 00:01:04.000.",
        );
      }
      open = { ...checkSpan(start, end, at), text: "", at };
      cues.push(open);
    } else if (line === "") {
      if (open?.text) open = undefined;
    } else if (open && !(CUE_NAME.test(line) && TIMING.test(lines[index + 1] ?? ""))) {
      // The next cue's name may have no empty line above it.
      open.text += `${line} `;
    }
  }
  // A colon after a few words may be just a colon, unless most cues begin that way.
  const hasPrefixes = cues.filter(({ text }) => PREFIX.test(text)).length > cues.length / 2;
  const prefixOf = (text: string): string => (hasPrefixes && PREFIX.exec(text)?.[0]) || "";
  return tiersBySpeaker(withoutRepeats(cues, prefixOf).flatMap((cue) => voicesIn(cue, hasPrefixes)));
}

function voicesIn(cue: Annotation, hasPrefixes: boolean): (Annotation & { speaker?: string })[] {
  const plain = (text: string): string => decodeHTML(text.replace(/<[^<>]*>/g, "")).trim();
  const [unnamed, ...voices] = cue.text.split(VOICE);
  if (voices.length === 0) {
    const prefix = hasPrefixes ? PREFIX.exec(unnamed) : null;
    return [
      {
        ...cue,
        speaker: prefix ? plain(prefix[1]) : undefined,
        text: plain(unnamed.slice(prefix?.[0].length)),
      },
    ];
  }
  return voices.flatMap((name, i) =>
    i % 2 === 0 ? { ...cue, speaker: plain(name), text: plain(voices[i + 1]) } : [],
  );
}
