// Whisper's `--highlight_words` repeats a line for each word, which it underlines, and for each pause before one.
import type { Annotation } from "./tiers.js";

const UNDERLINED = /^(.*?)<u>([^<>]*)<\/u>(.*)$/s;

interface Highlight {
  cue: Annotation;
  before: string;
  word: string;
  after: string;
}

function highlightOf(cue: Annotation): Highlight[] {
  const [, before, word, after] = UNDERLINED.exec(cue.text) ?? [];
  return word ? [{ cue, before, word, after }] : [];
}

function isSameLine(a?: Annotation, b?: Annotation): boolean {
  const [first, second] = [a, b].map((cue) => cue?.text.replace(/<\/?u>|\s/g, ""));
  return first === second;
}

function goesOn(earlier?: Highlight, later?: Highlight): boolean {
  return (
    !!earlier && !!later && isSameLine(earlier.cue, later.cue) && earlier.before.length < later.before.length
  );
}

/** Each word once. One that is never underlined, as WhisperX cannot time numerals, gets the gap that it lies in. */
export function withoutRepeats(cues: Annotation[], prefixOf: (text: string) => string): Annotation[] {
  const highlights = cues.flatMap(highlightOf);
  const underlined = new Set(highlights.map(({ cue }) => cue));
  const isRepeated = (cue: Annotation, at: number): boolean =>
    underlined.has(cues[at + 1]) && isSameLine(cue, cues[at + 1]);
  if (highlights.length < cues.length / 2 || !cues.some(isRepeated)) return cues;

  const words = highlights.flatMap((highlight, at) => {
    const { cue, before, word, after } = highlight;
    const prefix = prefixOf(cue.text);
    const earlier = goesOn(highlights[at - 1], highlight) ? highlights[at - 1] : undefined;
    const skipped = before.slice(earlier ? earlier.before.length + earlier.word.length : prefix.length);
    return [
      { start: Math.min(earlier?.cue.end ?? cue.start, cue.start), end: cue.start, text: skipped },
      { text: word },
      { start: cue.end, text: goesOn(highlight, highlights[at + 1]) ? "" : after },
    ].flatMap((piece) => (piece.text.trim() ? { ...cue, ...piece, text: prefix + piece.text } : []));
  });
  return [...words, ...cues.filter((cue, at) => !underlined.has(cue) && !isRepeated(cue, at))];
}
