// The files that the manual takes its reader to have, made small. All but the videos are simulated.
import { cpSync, mkdirSync, mkdtempSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Random } from "../../src/core/random.js";
import { simulateCorpus } from "../../src/corpus/simulator/simulate.js";
import { signalsCsv } from "../../src/formats/signals-csv.js";
import { wavBytes } from "../../src/formats/wav.js";
import { writeCorpus } from "../../src/node/corpus-folder.js";
import { makeRig } from "../outputs/support/rigs.js";
import { dataPath } from "../support/data.js";
import { makeMedia } from "../support/media.js";
import { simulatedVoice } from "../support/voice.js";
import { blocksOf, ROOT } from "./markdown.js";

const dyads = (count: number, seconds: number) =>
  Array.from(simulateCorpus({ dyads: count, seconds, rateHz: 20, audio: true }));
const csvOf = (signals) => [...signalsCsv(signals)].join("");
const stereoOf = ({ people }) =>
  wavBytes(
    people.map(({ audio }) => audio),
    16_000,
  );
const video = () => dataPath("check-only", "media", "single_face.mp4");
const sideBySide = (path: string) =>
  makeMedia(path, ["-i", video()], "-vf crop=320:360,split,hstack -t 1 -ac 2");
const transcript = (...speakers: string[]) =>
  `WEBVTT\n\n${speakers.map((name, at) => `00:0${at}.000 --> 00:0${at}.900\n<v ${name}>good morning\n`).join("\n")}`;

function writePerson(stem: string, { signals, audio }) {
  writeFileSync(`${stem}.csv`, csvOf(signals));
  writeFileSync(`${stem}.wav`, wavBytes([audio], 16_000));
}

function writeRecordings(folder: string) {
  mkdirSync(folder);
  for (const [at, { people }] of dyads(4, 30).entries())
    for (const [side, person] of people.entries())
      writePerson(join(folder, `talk${at}_${"AB"[side]}`), person);
}

function writeManifest(path: string) {
  const rows = dyads(6, 60).flatMap(({ id, relationship, people }) =>
    people.map((person) => {
      writePerson(join(path, "..", person.id), person);
      return [id, person.id, `${person.id}.csv`, `${person.id}.wav`, person.sex, relationship].join();
    }),
  );
  writeFileSync(path, ["recording,person,face,audio,sex,relationship", ...rows].join("\n"));
}

/** The manual's own manifest, and the files that it names. */
async function writeManualsManifest(path: string) {
  const beside = (name: string) => join(path, "..", name);
  const [first, second] = dyads(2, 10);
  writeFileSync(path, blocksOf("docs/your-recordings.md", "csv")[0]);
  await sideBySide(beside("talk1.mp4"));
  writeFileSync(beside("talk1.wav"), stereoOf(first));
  writeFileSync(beside("talk1.vtt"), transcript("Ann Lee", "Bob"));
  writePerson(beside("talk2_ann"), second.people[0]);
  writePerson(beside("talk2_cy"), second.people[1]);
}

function writeTheirFrames(folder: string) {
  mkdirSync(folder);
  for (const { id, people } of dyads(6, 30))
    for (const [at, person] of people.entries())
      writeFileSync(join(folder, `${id}_${person.id}.csv`), csvOf(people[1 - at].signals));
}

function writeSmiles(path: string) {
  const random = new Random(1);
  const rows = Array.from({ length: 120 }, (_, row) => [
    `p${row % 12}`,
    ["female", "male"][row % 2],
    ["friends", "siblings", "couple"][row % 3],
    ...[200, 3, 1].map((usual) => usual * random.uniform(0.5, 1.5)),
  ]);
  writeFileSync(path, ["person,sex,relationship,pitch,duration,intensity", ...rows].join("\n"));
}

function writeTwoFaces(path: string) {
  const rows = Array.from({ length: 60 }, (_, row) => {
    const [frame, face] = [Math.floor(row / 2), row % 2];
    return [frame + 1, face, frame / 30, 0.98, 1, face ? 150 : -150, 0, 0, 0, 2 * face].join();
  });
  const header = "frame,face_id,timestamp,confidence,success,pose_Tx,pose_Rx,pose_Ry,pose_Rz,AU12_r";
  writeFileSync(path, [header, ...rows].join("\n"));
}

const corpus = (path: string) => writeCorpus(path, dyads(6, 30));
const model = (path: string) => cpSync(join(ROOT, "weights", "default"), path, { recursive: true });
const AMI = "ami_public_manual_1.6.2.zip";

const MAKERS = {
  "talk.wav": (path) => writeFileSync(path, wavBytes([simulatedVoice(4).audio], 16_000)),
  "talk.mp4": (path) => cpSync(video(), path),
  "call.mp4": sideBySide,
  "meeting.vtt": (path) => writeFileSync(path, transcript("Ann", "Bob")),
  "both.openface.csv": writeTwoFaces,
  "avatar.glb": (path) => writeFileSync(path, makeRig()),
  "smiles.csv": writeSmiles,
  "design.json": (path) => {
    const design = JSON.parse(blocksOf("docs/studies.md", "json")[0]);
    writeFileSync(path, JSON.stringify({ ...design, clips: 2 }));
  },
  "manifest.csv": writeManifest,
  "manuals-manifest.csv": writeManualsManifest,
  recordings: writeRecordings,
  "their-output": writeTheirFrames,
  talks: corpus,
  "my-corpus": corpus,
  rochester: (path) => writeCorpus(path, dyads(3, 30)),
  mine: model,
  other: model,
  examples: (path) => symlinkSync(join(ROOT, "examples"), path),
  [AMI]: (path) => symlinkSync(dataPath("ami", AMI), path),
};

/** Makes a project in which nodling is installed, with these files in it. */
export async function makeReadersFolder(parent: string, names: string[] = []) {
  const folder = mkdtempSync(join(parent, "reader-"));
  mkdirSync(join(folder, "node_modules"));
  symlinkSync(ROOT, join(folder, "node_modules", "nodling"));
  for (const name of names) await MAKERS[name](join(folder, name));
  return folder;
}
