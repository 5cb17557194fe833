import { expect, test } from "vitest";
import { smileGrade } from "../../src/corpus/events/face-events.js";
import { eventsCsv } from "../../src/formats/annotations-csv.js";
import { readEvents, readWords } from "../../src/formats/read-annotations.js";
import { csvChunks } from "../../src/formats/table/write.js";
import { openText } from "../../src/formats/text.js";
import { elanEvents, TRANSCRIPTS, textGrid } from "./examples.js";

const words = async (text, options) => readWords(await openText("t", text), options);
const events = async (text, options) => readEvents(await openText("t", text), options);
const YES_NOW = [
  { start: 1, end: 2, word: "yes" },
  { start: 2, end: 3, word: "now" },
];

test.each(Object.entries(TRANSCRIPTS))("%s gives each speaker's words", async (_, text) => {
  expect(await words(text, { speaker: "ZOË" })).toEqual(YES_NOW);
  expect(await words(text)).toEqual([...YES_NOW, { start: 3, end: 4, word: "no" }]);
  await expect(words(text, { speaker: "Al" })).rejects.toThrow(/no speaker "Al".*"Bob"/);
});

test.each([
  "start\tend\ttext\n1000\t3000\tYes now\n",
  'start\tend\ttext\n1000\t3000\t"Yes," now\n',
  '{"transcription":[{"offsets":{"from":1000,"to":3000},"text":" Yes now"}]}',
  '{"text":"Yes now","chunks":[{"timestamp":[1,3],"text":" Yes now"}]}',
  "1\n00:00:01,000 --> 00:00:03,000\nYes now \ufffd\n",
  "00:01.000 --> 00:03.000\nYes now\n00:03.000 --> 00:04.000\n[music]\n",
])("Whisper's utterances are interpolated, and flagged: %j", async (text) => {
  const warnings = [];
  expect(await words(text, { onWarning: (warning) => warnings.push(warning) })).toEqual(YES_NOW);
  expect(warnings).toEqual([expect.stringMatching(/2 words are interpolated/)]);
});

test.each(["", "[SPEAKER_00]: "])(
  "a line repeated to highlight each word is read once: %j",
  async (prefix) => {
    const text = [
      "00:01.000 --> 00:02.000\n<u>yes</u> now",
      "00:02.000 --> 00:02.500\nyes now",
      "00:02.500 --> 00:03.000\nyes <u>now</u>",
    ]
      .map((cue) => cue.replace("\n", `\n${prefix}`))
      .join("\n\n");
    expect(await words(text, { speaker: prefix && "SPEAKER_00" })).toEqual([
      YES_NOW[0],
      { ...YES_NOW[1], start: 2.5 },
    ]);
  },
);

test("a word that is never highlighted is kept, between its neighbours", async () => {
  const text = [
    "00:01.000 --> 00:02.000\n1 <u>in</u> 20 or 30",
    "00:02.000 --> 00:03.000\n1 in 20 or 30",
    "00:03.000 --> 00:04.000\n1 in 20 <u>or</u> 30",
    "00:05.000 --> 00:06.000\n<u>no</u>",
    "00:06.000 --> 00:07.000\n<u>no</u>",
  ].join("\n\n");
  const read = (await words(text)).map(({ start, end, word }) => `${word} ${start}-${end}`);
  expect(read).toEqual(["1 1-1", "in 1-2", "20 2-3", "or 3-4", "30 4-4", "no 5-6", "no 6-7"]);
});

test("an underline for emphasis drops no word", async () => {
  expect(await words("00:01.000 --> 00:03.000\nYes <u>now</u>\n")).toEqual(YES_NOW);
});

test("a colon in one cue names no speaker", async () => {
  const text = "WEBVTT\n\n00:01.000 --> 00:02.000\nSo: yes\n\n00:02.000 --> 00:03.000\nnow\n";
  expect((await words(text)).map(({ word }) => word)).toEqual(["so", "yes", "now"]);
});

test("a TextGrid in UTF-16, as Praat saves one with accents, is read", async () => {
  const bytes = Buffer.from(`\ufeff${TRANSCRIPTS["long TextGrid"]}`, "utf16le").swap16();
  expect(await words([bytes], { speaker: "Zoë" })).toEqual(YES_NOW);
});

const oneInterval = (end) =>
  `"ooTextFile"\n"TextGrid"\n0s 9s ! 2 times\n<exists> 1 tier\n"IntervalTier" "words" 0 9 1\n0s ${end} "yes"`;

test.each(["2.5s", "+25e-1", "250%", "5/2", "xmax= 2.5", "[1] 2.5"])(
  "a TextGrid's %j is the number that Praat reads",
  async (end) => {
    expect(await words(oneInterval(end))).toEqual([{ start: 0, end: 2.5, word: "yes" }]);
  },
);

test.each([".25e1", "xmax=2.5", "2,5"])("a TextGrid's %j is read as its writer meant it", async (end) => {
  expect(await words(oneInterval(end))).toEqual([{ start: 0, end: 2.5, word: "yes" }]);
});

test.each([
  ["soon", /line 6: The TextGrid should have a number here/],
  ["2e", /A time is missing/],
])("a TextGrid's %j is refused", async (end, message) => {
  await expect(words(oneInterval(end))).rejects.toThrow(message);
});

/** Each tier is its attributes, and those of each annotation by its text. The slots `a` and `z` are at 0 and 12 s. */
function elan(...tiers) {
  const tierXml = tiers.map(([attributes, annotations]) => {
    const inner = Object.entries(annotations).map(([text, links]) => {
      const tag = links.includes("ANNOTATION_REF") ? "REF_ANNOTATION" : "ALIGNABLE_ANNOTATION";
      return `<ANNOTATION><${tag} ANNOTATION_ID="${text}" ${links}><ANNOTATION_VALUE>${text}</ANNOTATION_VALUE></${tag}></ANNOTATION>`;
    });
    return `<TIER PARTICIPANT="Ann" ${attributes}>${inner.join("")}</TIER>`;
  });
  const unaligned = [..."bcd"].map((id) => `<TIME_SLOT TIME_SLOT_ID="${id}"/>`).join("");
  return `<ANNOTATION_DOCUMENT><TIME_ORDER><TIME_SLOT TIME_SLOT_ID="a" TIME_VALUE="0"/>${unaligned}
    <TIME_SLOT TIME_SLOT_ID="z" TIME_VALUE="12000"/></TIME_ORDER>${tierXml.join("")}</ANNOTATION_DOCUMENT>`;
}
const slots = ([from, to]) => `TIME_SLOT_REF1="${from}" TIME_SLOT_REF2="${to}"`;
const after = (previous) => `ANNOTATION_REF="all" PREVIOUS_ANNOTATION="${previous}"`;
const TURN = ['TIER_ID="turn"', { all: slots("az") }];
const spans = async (text) => (await words(text)).map(({ start, end, word }) => `${word} ${start}-${end}`);

test("ELAN's symbolic subdivisions follow their links, or the file's order if those are broken", async () => {
  const tier = 'TIER_ID="words" PARENT_REF="turn"';
  const linked = elan([tier, { c: after("b"), a: 'ANNOTATION_REF="all"', b: after("a") }], TURN);
  expect(await spans(linked)).toEqual(["a 0-4", "b 4-8", "c 8-12"]);
  expect(await spans(elan([tier, { b: after("a"), a: after("b") }], TURN))).toEqual(["b 0-6", "a 6-12"]);
});

test("ELAN's unaligned slots share the time of their parent, which may be unaligned too", async () => {
  const text = elan(
    ['TIER_ID="words" PARENT_REF="phrase"', { so: slots("ab"), now: slots("cz"), yes: slots("bc") }],
    ['TIER_ID="phrase" PARENT_REF="turn"', { first: slots("ac"), second: slots("cz") }],
    TURN,
  );
  expect(await spans(text)).toEqual(["so 0-3", "yes 3-6", "now 6-12"]);
});

test("ELAN's unaligned slots that lead to no time are refused", async () => {
  const text = elan(['TIER_ID="words"', { so: slots("ab"), yes: slots("bc"), now: slots("cb") }]);
  await expect(words(text)).rejects.toThrow(/tier "words", annotation 1: A time is missing/);
});

test("ELAN's times count from the offset that its media share", async () => {
  const firstStart = async (...origins) => {
    const media = origins.map((ms) => `<MEDIA_DESCRIPTOR TIME_ORIGIN="${ms}"/>`).join("");
    const text = TRANSCRIPTS["ELAN with subdivided words"].replace(
      "<TIME_",
      `<HEADER>${media}</HEADER><TIME_`,
    );
    return (await words(text))[0].start;
  };
  expect([await firstStart(2500, 2500), await firstStart(2500, 0)]).toEqual([3.5, 1]);
});

test("words and events read back from our own CSV", async () => {
  const said = [
    { start: 0.5, end: 1, word: "-ish," },
    { start: 1, end: 2, word: "NA" },
  ];
  expect(await words([...csvChunks(["start", "end", "word"], said.map(Object.values))].join(""))).toEqual(
    said,
  );
  const done = [
    { start: 0, end: 1, label: "nod", intensity: 0 },
    { start: 1, end: 2, label: "laugh" },
  ];
  expect(await events([...eventsCsv(done)].join(""))).toEqual(done);
});

test("an event's label is its text, or else its tier's name", async () => {
  const marks = ["0.25", "smile 0,5", "Head nods"].map((text, start) => ({ start, end: start + 1, text }));
  expect(await events(elanEvents("<A & B>", marks), { speaker: "<a & b>" })).toEqual([
    { start: 0, end: 1, label: "nod", intensity: 0.25 },
    { start: 1, end: 2, label: "smile", intensity: 0.5 },
    { start: 2, end: 3, label: "nod" },
  ]);
});

test("a smile's letter comes back as its grade", async () => {
  const smiles = await events(
    textGrid({ smiles: [..."ABCDE"].map((grade, start) => [start, start + 1, grade]) }),
  );
  expect(smiles.map(({ intensity }) => smileGrade(intensity)).join("")).toBe("ABCDE");
});

test("saying the word smile is no event", async () => {
  const said = "I saw her smile at me".split(" ").map((word, start) => [start, start + 1, word]);
  expect(await events(textGrid({ Ann: said }))).toEqual([]);
});

test.each([
  [words, "start,end,word\n2,1,so", /t, row 2: The end, 1 s, is before/],
  [words, "start,end,word\n0,1e9,so", /row 2: .*past the limit/],
  [words, TRANSCRIPTS["long TextGrid"].slice(0, -12), /line \d+: The TextGrid is cut off/],
  [words, "WEBVTT\n\n00:0x --> 00:02.000\nso", /line 3: .*not a pair of times/],
  [words, [Buffer.from(TRANSCRIPTS["Zoom VTT"], "latin1")], /line 5: "Zo\?: Yes, now." is not UTF-8/],
  [words, '{"segments":[{"start":0,"end":1}]}', /no "word" or "text"/],
  [events, "start,end,label\n0,1,wink", /row 2: Unknown label "wink". Choose from: nod/],
  [events, "start,end,label,intensity\n0,1,nod,3", /row 2: "3" .* outside 0 to 1/],
])("bad annotations are refused: %#", async (read, text, message) => {
  await expect(read(text)).rejects.toThrow(message);
});
