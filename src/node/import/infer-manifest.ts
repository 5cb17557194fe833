// Plain naming: `RECORDING_PERSON.ext` or `RECORDING/PERSON.ext` is one person's, and `RECORDING.ext` is both's.
import { basename, join, parse, resolve, sep } from "node:path";
import { messageOf, NodlingError } from "../../core/errors.js";
import { correlation } from "../../core/math.js";
import { speakersOf, tiersNamed } from "../../formats/annotations/tiers.js";
import { FILE_COLUMNS, type FileColumn, isManifest, type ManifestRow } from "../../formats/manifest.js";
import { annotationKindsOf, readTiers } from "../../formats/read-annotations.js";
import { holdsSignals } from "../../formats/read-signals.js";
import { badInput, listed, type OnWarning } from "../../formats/text.js";
import { openAudio } from "../audio.js";
import { isAudioName, isTextName, isVideoName } from "../file-kinds.js";
import { withText } from "../read-files.js";
import { isShared, voiceFile } from "./sources.js";

/** What people and programs add to a name to say what the file holds. */
const SUFFIX = /([_. -](video|audio|face|openface|signals|words|transcript|events|mix|both|stereo))+$/i;
/** A label that many different people wear. */
const ROLE = /^([a-z]|(p|s|person|speaker|spk|ch|cam)?[_ ]?0?\d|left|right|speaker|listener)$/i;
/** Two files whose names differ in this are one person's, at two times. */
const OCCASION =
  /[^a-z]((pre|post)(-?test)?|before|after|baseline|follow-?up|(ses|session|day|week|visit|part|take|run|trial|t)[_ -]?\d+)$/i;

interface Found {
  path: string;
  /** Its path within the folder, without suffix and extension. */
  stem: string;
  columns: FileColumn[];
}

/** Rows for files that each hold both people. Namesakes, such as Zoom's, are told apart by their folders. */
export async function inferPairs(paths: readonly string[]): Promise<ManifestRow[]> {
  const rows: ManifestRow[] = [];
  const parsed = [...new Set(paths.map((path) => resolve(path)))].map((path) => ({ path, ...parse(path) }));
  for (const { path, dir, name } of parsed) {
    const stem = parsed.filter((other) => other.name === name).length > 1 ? `${basename(dir)}/${name}` : name;
    const pair = await rowsOf(stem, [{ path, stem, columns: await columnsFor(path) }]);
    rows.push(...pair.map(asNewPerson));
  }
  return rows;
}

function asNewPerson(row: ManifestRow): ManifestRow {
  return { ...row, person: `${row.recording}-${row.person}` };
}

/** Rows for the files at `names` within `folder`. */
export async function inferRows(
  folder: string,
  names: readonly string[],
  onWarning?: OnWarning,
): Promise<ManifestRow[]> {
  const found: Found[] = [];
  for (const name of withoutOpenFaceExtras(names)) {
    const path = resolve(folder, name);
    const { dir, name: base } = parse(name.replace(/\.gz$/i, ""));
    const columns = await columnsFor(path, onWarning);
    const stem = join(dir, base.replace(SUFFIX, "")).replaceAll(sep, "/").normalize();
    if (columns.length > 0) found.push({ path, stem, columns });
  }
  if (found.length === 0) {
    const remedy = "Name files like talk1_ann.mp4 and talk1_bob.mp4, or write a manifest.";
    throw badInput(folder, "There are no videos, sounds, transcripts or tracked faces here.", remedy);
  }
  const recordings: ManifestRow[][] = [];
  for (const [recording, files] of groupByRecording(found))
    recordings.push(await rowsOf(recording, files, onWarning));

  // The same labels in every recording are roles, such as doctor and patient.
  const casts = new Set(recordings.map((rows) => rows.map(({ person }) => person).join()));
  const areRoles = recordings.length > 1 && casts.size === 1;
  const guess = describeGuess(recordings.flat(), areRoles);
  if (guess) onWarning?.(`${folder}: ${guess}`);
  return recordings.flat().map((row) => (areRoles || ROLE.test(row.person) ? asNewPerson(row) : row));
}

/** A name that recurs may be a person or a role, and that decides who is kept apart in a split. */
function describeGuess(rows: readonly ManifestRow[], areRoles: boolean): string | undefined {
  const recurring = [...Map.groupBy(rows, ({ person }) => person)]
    .filter(([person, own]) => own.length > 1 && !ROLE.test(person))
    .map(([person]) => person);
  if (recurring.length === 0) return undefined;
  return areRoles
    ? `${listed(recurring)} are taken as roles, with new people in each recording. If they are the same people, give them the same names in the manifest, or a model will be tested on people whom it knows.`
    : `Each of ${listed(recurring)} is taken as one person in several recordings. If it is a role, give each person a name of their own in the manifest.`;
}

/** Beside each table, OpenFace writes its settings and a silent copy of the video with its marks drawn on. */
function withoutOpenFaceExtras(names: readonly string[]): string[] {
  const extras = new Set(
    names.flatMap((name) => {
      const stem = /^(.+)_of_details\.txt$/.exec(name)?.[1];
      return stem ? [name, `${stem}.avi`] : [];
    }),
  );
  return names.filter((name) => !extras.has(name));
}

async function columnsFor(path: string, onWarning?: OnWarning): Promise<FileColumn[]> {
  if (isVideoName(path)) return ["video"];
  if (isAudioName(path)) return ["audio"];
  if (!isTextName(path)) return [];
  try {
    return await withText(path, async (file) => {
      if (isManifest(file)) return [];
      const kinds = annotationKindsOf(file);
      if (kinds.length === 0 && !holdsSignals(file)) throw badInput(path, "The format is not known.", "");
      if (kinds.length < 2) return kinds.length === 0 ? ["face"] : kinds;
      const tiers = await Promise.all(kinds.map((kind) => withText(path, (again) => readTiers(again, kind))));
      return kinds.filter((_, index) => tiers[index].length > 0);
    });
  } catch (error) {
    if (!(error instanceof NodlingError)) throw error;
    onWarning?.(`${messageOf(error)} The file was left out.`);
    return [];
  }
}

type Owned = Found & { person?: string };

function atSeparator(stem: string): string[] {
  const parts = /^(.+)[_/](.+)$/.exec(stem) ?? /^(.+)[ .-](.+)$/.exec(stem) ?? [];
  return parts.slice(1).map((part) => part.replace(/^[ _-]+|[ _-]+$/g, "") || part);
}

/** As in `101A`. */
function atLastLetter(stem: string): string[] {
  return /^(.*\d)([a-z])$/i.exec(stem)?.slice(1) ?? [];
}

function groupByRecording(found: readonly Found[]): Map<string, Owned[]> {
  const stems = [...new Set(found.map(({ stem }) => stem))];
  const partners = [atSeparator, atLastLetter].map((split) => ({
    split,
    byWhole: Map.groupBy(stems, (stem) => split(stem)[0]),
  }));
  const partsOf = (stem: string): string[] =>
    partners.flatMap(({ split, byWhole }) => {
      const [recording, person] = split(stem);
      // `dyad_1.mp4` and `dyad_2.mp4` are two recordings, but `d1_1.mp4` and `d1_2.mp4` are two people.
      const isNumbering = /^\d+$/.test(person) && !/\d/.test(recording);
      const isOnePerson = person !== undefined && byWhole.get(recording)?.length === 2 && !byWhole.has(stem);
      return isOnePerson && !isNumbering && !OCCASION.test(stem) ? [recording, person] : [];
    });
  const recordings = new Map<string, Owned[]>();
  for (const file of found) {
    const [recording = file.stem, person] = partsOf(file.stem);
    recordings.getOrInsert(recording, []).push({ ...file, person });
  }
  return recordings;
}

async function rowsOf(
  recording: string,
  files: readonly Owned[],
  onWarning?: OnWarning,
): Promise<ManifestRow[]> {
  const named = [...new Set(files.flatMap(({ person }) => person ?? []))];
  const rows = (named.length > 0 ? named : ["left", "right"]).map((person, index) => {
    const row: ManifestRow = { recording, person };
    for (const column of FILE_COLUMNS) {
      const fitting = files.filter(({ columns }) => columns.includes(column));
      const own = fitting.filter((file) => file.person === person);
      const [first, ...others] = own.length > 0 ? own : fitting.filter((file) => !file.person);
      row[column] = first?.path;
      if (others.length > 0 && (index === 0 || own.length > 0)) {
        onWarning?.(
          `${first.path}: This is taken as the ${column}, and not ${listed(others.map(({ path }) => parse(path).base))}.`,
        );
      }
    }
    return row;
  });
  const sound = voiceFile(rows[0]);
  const isStereo = isShared(sound, rows) && (await hasTwoVoices(sound ?? "").catch(() => false));
  const speakers = await speakersFor(rows);
  return rows.map((row, index) => ({
    ...row,
    side: isShared(row.face ?? row.video, rows) ? (["left", "right"] as const)[index] : undefined,
    channel: isStereo ? index + 1 : undefined,
    speaker: speakers[index],
  }));
}

/** The names in a transcript of both. Nothing says who is who, unless the people have those names. */
async function speakersFor(rows: readonly ManifestRow[]): Promise<string[]> {
  const kind = rows[0].words ? "words" : "events";
  const path = rows[0][kind];
  if (!path || !isShared(path, rows)) return [];
  const tiers = await withText(path, (file) => readTiers(file, kind)).catch(() => []);
  if (rows.every(({ person }) => tiersNamed(tiers, person).length > 0))
    return rows.map(({ person }) => person);
  // `A` and `B`, or `1` and `2`, go with the channels' order. Real names are for the user to give.
  const speakers = speakersOf(tiers).sort();
  return speakers.length === 2 &&
    speakers.every((name) => /^(a|b|\D*0?[12])$/i.test(name) && !/^SPEAKER_/.test(name))
    ? speakers
    : [];
}

const PROBED_SECONDS = 120;
const LEVELS_A_SECOND = 10;

/** Two channels that rise and fall together hold one mix. */
async function hasTwoVoices(path: string): Promise<boolean> {
  if ((await openAudio(path)).channelCount !== 2) return false;
  const [left, right] = await Promise.all([1, 2].map((channel) => levelsOf(path, channel)));
  return correlation(left, right) < 0.5;
}

async function levelsOf(path: string, channel: number): Promise<Float64Array> {
  const { sampleRate, chunks } = await openAudio(path, { channel });
  const levels = new Float64Array(PROBED_SECONDS * LEVELS_A_SECOND);
  let count = 0;
  const position = (): number => Math.floor((count * LEVELS_A_SECOND) / sampleRate);
  for await (const chunk of chunks) {
    for (let i = 0; i < chunk.length && position() < levels.length; i++, count++)
      levels[position()] += Math.abs(chunk[i]);
    if (position() >= levels.length) break;
  }
  return levels.subarray(0, position());
}
