import { NodlingError } from "../core/errors.js";
import { WORD_CATEGORIES, type WordCategory, type WordLists } from "../perception/words/lexicon.js";
import { normaliseWord } from "../perception/words/tokens.js";

/** What the editions and translations of LIWC call our categories. Our own names work too. */
const LIWC_NAMES: Record<WordCategory, string[]> = {
  negation: ["negate", "negations"],
  comparison: ["compare", "comparisons"],
  interrogative: ["interrog", "interrogatives"],
  positive: ["posemo", "emo_pos", "positiveemotion"],
  negative: ["negemo", "emo_neg", "negativeemotion"],
  past: ["focuspast"],
  present: ["focuspresent"],
  future: ["focusfuture"],
};

/** The categories of the word before, in a rule such as `(02 134)125/464`. */
const NEIGHBOURS = /\([\d\s]+\)/g;

const LAYOUT =
  "A .dic file has a line with %, numbered categories, another %, then words with their numbers.";

/** Reads a LIWC `.dic` file. Phrases and rules that depend on neighbouring words are left out. */
export function parseLiwc(text: string, place: string): WordLists {
  const lines = text.split(/\r\n?|\n/).map((line) => line.trim());
  const opening = lines.indexOf("%");
  const closing = lines.indexOf("%", opening + 1);
  if (closing < 0) {
    throw new NodlingError("bad-input", "This is not a LIWC dictionary.", { place, remedy: LAYOUT });
  }

  const lists: Partial<Record<WordCategory, string[]>> = {};
  const listByNumber = new Map<number, string[]>();
  for (const line of lines.slice(opening + 1, closing)) {
    const [number, name] = line.toLowerCase().split(/\s+/);
    const category = WORD_CATEGORIES.find((ours) => ours === name || LIWC_NAMES[ours].includes(name));
    if (!category) continue;
    lists[category] ??= [];
    listByNumber.set(Number(number), lists[category]);
  }
  for (const line of lines.slice(closing + 1)) {
    const [entry, ...numbers] = line.replace(NEIGHBOURS, "()").split(/\s+/);
    const isPhrase = numbers.length > 0 && !/^[\d(<]/.test(numbers[0]);
    if (isPhrase) continue;
    for (const number of numbers) listByNumber.get(Number(number))?.push(normaliseWord(entry));
  }

  if (!Object.values(lists).some((words) => words.length > 0)) {
    throw new NodlingError("bad-input", "The dictionary has no words in any category that is used here.", {
      place,
      remedy: `Name its categories ${WORD_CATEGORIES.map((name) => LIWC_NAMES[name][0]).join(", ")}.`,
    });
  }
  return lists;
}
