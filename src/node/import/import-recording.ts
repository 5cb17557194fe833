import { basename } from "node:path";
import { sum } from "../../core/math.js";
import { evenTimes, lastTime, MAX_RECORDING_SECONDS, type Signals } from "../../core/signals.js";
import { detectEvents } from "../../corpus/events/detect.js";
import { commonRateHz, resampled, withHeadCentred } from "../../corpus/import/clock.js";
import { assignMixedSpeech, removeCrossTalk } from "../../corpus/import/separate-speech.js";
import { IMPORT_SOURCE, type PersonData } from "../../corpus/recording.js";
import { mergeSpans, spansToColumn } from "../../corpus/spans.js";
import { fallbackNote } from "../../formats/faces/sightings.js";
import { checkSize } from "../../formats/growing-columns.js";
import { badInput, type OnWarning, quoted } from "../../formats/text.js";
import { addRecording } from "../corpus-folder.js";
import { type PersonSettings, type PersonSources, type ReadPerson, readPerson } from "./read-person.js";
import { inRow, keyOf, voiceFile } from "./sources.js";

export interface RecordingJob extends PersonSettings {
  corpus: string;
  people: PersonSources[];
  fingerprint: string;
  /** From tracking. */
  warnings: string[];
}

const WITHIN_SPEECH_SECONDS = 0.2;
const LONGEST_ROW_SECONDS = 0.101;

/** Puts one recording's files on one clock, finds its events and stores it. */
export async function importRecording(job: RecordingJob): Promise<{ seconds: number; notes: string[] }> {
  const rows = job.people.map(({ row }) => row);
  const warnings = new Set(job.warnings);
  const onWarning = (warning: string): void => void warnings.add(warning);
  const read: ReadPerson[] = [];
  for (const sources of job.people)
    read.push(await inRow(sources.place, () => readPerson(sources, rows, job, onWarning)));
  checkFaces(read, job.people);

  const rateHz = commonRateHz(read.flatMap(({ face, voice }) => [face ?? [], voice ?? []].flat()));
  const length = Math.floor(lengthOf(read, job.people, onWarning) * rateHz + 0.1) + 1;
  checkSize(
    length,
    sum(read.map(({ face }) => Object.keys(face?.channels ?? {}).length)),
    job.people[0].place,
  );
  const time = evenTimes(length, rateHz);
  const people = read.map((person) => onClock(person, time, rateHz));
  const isHeard = (_: unknown, index: number): boolean =>
    Boolean(read[index].voice && people[index].signals.channels.loudnessDb);
  separateVoices(people.filter(isHeard), job.people.filter(isHeard), rateHz, onWarning);

  // A corpus may be passed on, so it keeps no trace of the user's folders.
  const files = rows.flatMap(({ video, face, audio, words, events }) => [video, face, audio, words, events]);
  const notes = [...warnings].map((warning) =>
    files.reduce<string>((text, path) => (path ? text.replaceAll(path, basename(path)) : text), warning),
  );
  const [group, relationship] = (["group", "relationship"] as const).map(
    (column) => rows.find((row) => row[column])?.[column],
  );
  const recording = { id: rows[0].recording, source: IMPORT_SOURCE, group, relationship, rateHz, people };
  // Giving `--fps` for one recording must not make the others count as changed.
  const usesFps = notes.some((note) => job.fps && note.endsWith(fallbackNote(job.fps)));
  const fingerprint = usesFps ? keyOf(job.fingerprint, job.fps) : job.fingerprint;
  await addRecording(job.corpus, detectEvents({ ...recording, fingerprint, notes }));
  return { seconds: time.length / rateHz, notes };
}

function checkFaces(people: readonly ReadPerson[], sources: readonly PersonSources[]): void {
  const columns = people.map(({ face }) => Object.values(face?.channels ?? {}));
  for (const [index, { row, place }] of sources.entries()) {
    if (people[index].face && columns[index].every((column) => column.every(Number.isNaN))) {
      throw badInput(
        place,
        `No face was found for ${quoted(row.person)} in ${row.face ?? row.video}.`,
        "Check the file and the side. A video with no side must show one person, and one with sides two.",
      );
    }
    const twin = sources.findIndex((other, at) => at !== index && other.row.face === row.face);
    if (
      row.face &&
      twin >= 0 &&
      columns[index][0]?.every((value, at) => Object.is(value, columns[twin][0][at]))
    ) {
      throw badInput(
        place,
        `${row.face} is for two people, but holds one face.`,
        "Give each person their own export. In a folder, only names like talk1_A.csv and talk1_B.csv are paired; with other names, write a manifest.",
      );
    }
  }
}

function lengthOf(
  people: readonly ReadPerson[],
  sources: readonly PersonSources[],
  onWarning: OnWarning,
): number {
  const ends = people.map(({ face, voice, words, events }, index) => {
    const { row, place } = sources[index];
    const observed = Math.max(...[face, voice].map((signals) => (signals ? lastTime(signals) : -1)));
    const annotated = [...words, ...events].reduce((last, { end }) => Math.max(last, end), -1);
    if (observed > 0 && annotated > observed + 5) {
      onWarning(
        `The words or events of ${quoted(row.person)} go on to ${Math.round(annotated)} s, but their face and voice end at ${Math.round(observed)} s.`,
      );
    }
    const end = Math.max(observed, annotated);
    if (end > 0 && end < MAX_RECORDING_SECONDS) return { observed, end };
    const problem =
      end > 0
        ? "The recording would be longer than 24 hours."
        : `Nothing of ${quoted(row.person)} is left after time zero.`;
    throw badInput(place, problem, "Check the files, and that the offset is in seconds.");
  });
  const [observed, end] = (["observed", "end"] as const).map((part) =>
    Math.max(...ends.map((one) => one[part])),
  );
  // An event may last through the last row, which adds no row.
  return observed > 0 && end < observed + LONGEST_ROW_SECONDS ? observed : end;
}

function onClock({ face, voice, ...person }: ReadPerson, time: Float64Array, rateHz: number): PersonData {
  const all = { ...(face && withHeadCentred(resampled(face, time))), ...(voice && resampled(voice, time)) };
  const channels: Signals["channels"] = Object.fromEntries(
    Object.entries(all).filter(([, column]) => !column.every(Number.isNaN)),
  );
  if (person.words.length > 0)
    channels.speaking ??= spansToColumn(mergeSpans(person.words, WITHIN_SPEECH_SECONDS), time.length, rateHz);
  return { ...person, signals: { time, channels } };
}

function separateVoices(
  people: readonly PersonData[],
  sources: readonly PersonSources[],
  rateHz: number,
  onWarning: OnWarning,
): void {
  let mixes = [...new Set(sources.map(({ trackedVoice }) => trackedVoice))].map((track) =>
    [...sources.keys()].filter((index) => sources[index].trackedVoice === track),
  );
  if (mixes.length === 2 && people.length === 2) {
    const crossTalk = removeCrossTalk(people, rateHz);
    if (crossTalk === "removed")
      onWarning("Each microphone also hears the other person. Speech went to the nearer one.");
    if (crossTalk === "mixed") mixes = [[0, 1]];
  }
  for (const mix of mixes.filter(({ length }) => length > 1)) {
    const { row, place } = sources[mix[0]];
    const evidence = assignMixedSpeech(
      mix.map((index) => people[index]),
      rateHz,
    );
    if (!evidence) {
      const remedy =
        'Give each person a "channel", or add words with speakers, or faces with the mouth tracked.';
      throw badInput(place, `${voiceFile(row)} holds both voices, and nothing tells them apart.`, remedy);
    }
    onWarning(
      `One channel holds both voices, so speech was assigned by ${evidence}. Overlapping speech, such as "mm-hm", is mostly lost, and pitch and loudness there may be the partner's.`,
    );
  }
}
