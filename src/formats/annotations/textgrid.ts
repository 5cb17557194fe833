import { badInput, lineAt, type TextFile, wholeText } from "../text.js";
import { checkSpan } from "../times.js";
import { type Annotation, speakerInName, type Tier } from "./tiers.js";

/**
 * Praat reads only the strings of its text files, and the words that start like a number, which makes the
 * long and the short form one format. The other branches swallow the first line, comments and labels.
 */
const TOKEN = /^\s*.*|"([^"]*(?:""[^"]*)*)"|([+-]?\.?\d[^\s!]*)|!.*|[^\s"=]+/g;

/** Praat ignores the rest of the word, such as a unit. */
const NUMBER = /^([+-]?\d*\.?\d*)(e[+-]?\d*)?(%)?/i;

/** What aligners write for a pause. */
const SILENCE = /^(sil|sp|spn)$/;

export function isTextGrid({ head }: TextFile): boolean {
  return /^\s*(File type\s*=\s*)?"ooTextFile/i.test(head);
}

function decimalOf(word: string): number {
  const [, digits, exponent = "", percent] = NUMBER.exec(word.replace(",", ".")) ?? [];
  return Number(digits + exponent) / (percent ? 100 : 1);
}

export async function readTextGrid(file: TextFile): Promise<Tier[]> {
  const text = await wholeText(file);
  const tokens = text.matchAll(TOKEN);
  let offset = 0;
  const damaged = (problem: string): Error =>
    badInput(
      lineAt(file.name, text, offset).place,
      problem,
      "Open it in Praat and save it again as a text file.",
    );
  const next = (): { string?: string; number?: string } | undefined => {
    for (let token = tokens.next(); !token.done; token = tokens.next()) {
      const [, string, number] = token.value;
      offset = token.value.index;
      if (string !== undefined || number !== undefined) return { string, number };
    }
  };
  const take = (kind: "string" | "number"): string => {
    const token = next();
    const value = token?.[kind];
    if (value !== undefined) return value;
    throw damaged(token ? `The TextGrid should have a ${kind} here.` : "The TextGrid is cut off.");
  };
  const string = (): string => take("string").replaceAll('""', '"');
  const number = (): number => {
    const [numerator, denominator = "1"] = take("number").split("/");
    return decimalOf(numerator) / decimalOf(denominator);
  };

  const [objectClass] = [string(), number(), number()];
  if (objectClass !== "TextGrid") throw damaged("This Praat file is not a TextGrid.");
  const tiers: Tier[] = [];
  for (let tiersLeft = /<absent>/.test(file.head.slice(0, 200)) ? 0 : number(); tiersLeft > 0; tiersLeft--) {
    const [kind, name] = [string(), string(), number(), number()];
    const annotations: Annotation[] = [];
    for (let left = number(); left > 0; left--) {
      const start = number();
      const at = lineAt(file.name, text, offset);
      const end = kind === "IntervalTier" ? number() : start;
      const label = string().trim();
      if (label !== "" && !SILENCE.test(label))
        annotations.push({ ...checkSpan(start, end, at), text: label, at });
    }
    tiers.push({ name, speaker: speakerInName(name), annotations });
  }
  if (next()) throw damaged("The TextGrid holds more than its sizes say.");
  return tiers;
}
