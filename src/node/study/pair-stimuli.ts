import { NodlingError } from "../../core/errors.js";
import { evenTimes, holdAt, mapColumns, type Signals } from "../../core/signals.js";
import { readDyads } from "../../corpus/dyads.js";
import { AUDIO_RATE_HZ, type Recording } from "../../corpus/recording.js";
import { sliceTrack } from "../../corpus/slice.js";
import { rowFrom } from "../../corpus/spans.js";
import { badInput } from "../../formats/text.js";
import { metBy } from "../../models/train-provenance.js";
import { type Materials, matchedName, mismatchedName } from "../../research/study/assemble.js";
import { type Clip, chooseClips, clipName, faceChannelOf, mismatchesOf } from "../../research/study/clips.js";
import { type DesignOf, fieldOf, REAL } from "../../research/study/design.js";
import { react, type Scene } from "../../research/study/reactions.js";
import { openCorpus } from "../corpus-folder.js";
import { openField, openSystem, renderShots, type Shot, type Workshop } from "./workshop.js";

type PairDesign = DesignOf<"engagement" | "mismatch">;

/** A model hears this much before a clip, so that it does not start from rest. */
const LEAD_SECONDS = 5;

interface Footage extends Scene {
  leadSeconds: number;
  listener: Signals;
}

async function readFootage({ recording, listener, start, end }: Clip): Promise<Footage> {
  const { rateHz } = recording;
  const span = { start: rowFrom(start - LEAD_SECONDS, rateHz) / rateHz, end };
  const dyad = (await readDyads(recording))[listener];
  const [speaker, real] = [dyad.partner, dyad.listener].map((track) => sliceTrack(track, span, rateHz));
  // Copies, or each clip would keep its whole recording in memory.
  const copy = ({ time, channels }: Signals): Signals => ({
    time,
    channels: mapColumns(channels, (column) => column.slice()),
  });
  return {
    signals: copy(speaker.signals),
    words: speaker.words,
    voice: await dyad.partner.readVoice?.(span),
    seconds: end - span.start,
    leadSeconds: start - span.start,
    listener: copy(real.signals),
  };
}

async function findClips(
  workshop: Workshop,
  design: PairDesign,
  recordings: Recording[],
  isMet: (recording: Recording) => boolean,
): Promise<Clip[]> {
  const dyads = recordings.filter(({ people }) => people.length === 2);
  if (dyads.length === 0)
    throw badInput(
      fieldOf(workshop.place, "corpus"),
      "It has no recording of exactly two people.",
      "Use a corpus of dyads, not of meetings.",
    );
  const unseen = dyads.filter((recording) => design.allowSeen || !isMet(recording));
  const listenerFace = design.systems.some(({ model }) => model === REAL);
  const clips = await chooseClips(unseen, { ...design, listenerFace }, workshop.random.fork("clips"));
  if (clips.length === design.clips) return clips;
  const seen = dyads.length - unseen.length;
  const problem = [
    `The corpus has ${clips.length} usable clips of ${design.seconds} s, not ${design.clips}.`,
    `In a clip one of two people has the turn, and ${listenerFace ? "both faces are" : "their face or voice is"} recorded.`,
    seen > 0 && `${seen} recordings are left out because a model was trained on their people.`,
  ];
  throw new NodlingError("not-enough-data", problem.filter(Boolean).join(" "), {
    place: fieldOf(workshop.place, "clips"),
    remedy: `Ask for fewer or shorter clips${seen > 0 ? ", or set allowSeen" : ""}.`,
  });
}

function warnOfConfounds({ onWarning }: Workshop, design: PairDesign, clips: Clip[], others: Clip[]): void {
  const isSameSpeaker = (clip: Clip, at: number): boolean =>
    clip.recording === others[at].recording && clip.listener === others[at].listener;
  if (design.template === "mismatch" && clips.some(isSameSpeaker))
    onWarning?.("The corpus has so few speakers that some mismatches are the same person at another time.");
  if (design.sound && clips.some(({ recording, listener }) => !recording.people[1 - listener].hasAudio))
    onWarning?.(
      "The corpus lacks some speakers' sound, so judges cannot hear what the listener reacts to. Import it with --keep-audio, or set sound to false.",
    );
  const lacks = (name: string): boolean =>
    clips.some(
      ({ recording, listener }) =>
        !recording.people[listener].channels.some((own) => own === name || own === "x_0"),
    );
  if (
    design.template === "engagement" &&
    design.systems.some(({ model }) => model === REAL) &&
    ["eyeBlinkLeft", "headPitch"].some(lacks)
  )
    onWarning?.("The real listeners lack blinks or head motion, so they will look stiffer than a model.");
}

/** The speaker beside each system's listener, for every clip. */
export async function makePairStimuli(workshop: Workshop, design: PairDesign): Promise<Materials> {
  const { seconds } = design;
  const recordings = await openField(workshop, "corpus", design.corpus, openCorpus);
  const systems = await Promise.all(
    design.systems.map((system) => (system.model === REAL ? undefined : openSystem(workshop, system))),
  );
  const isMet = metBy(...systems.map((system) => system?.stored));
  const clips = await findClips(workshop, design, recordings, isMet);
  const others = mismatchesOf(clips);
  warnOfConfounds(workshop, design, clips, others);
  const footage: Footage[] = [];
  for (const clip of clips) footage.push(await readFootage(clip));

  // Above the corpus's own rate a real listener would move in steps, and a model smoothly.
  const realRates = systems.includes(undefined)
    ? clips.map(({ recording }) => Math.round(recording.rateHz))
    : [];
  const fps = Math.min(design.fps, ...realRates);
  const time = evenTimes(Math.round(seconds * fps), fps);
  const shown = (signals: Signals, clip: number): Signals => ({
    time,
    channels: holdAt(
      signals,
      time.map((at) => at + footage[clip].leadSeconds),
    ).channels,
  });
  const listenerOf = (system: number, clip: number): Signals => {
    const opened = systems[system];
    const { seed } = workshop.random.fork(`clip ${clip}`);
    return shown(opened ? react(opened, footage[clip], fps, seed).frames : footage[clip].listener, clip);
  };
  const hasFace = clips.map(
    ({ recording, listener }) => faceChannelOf(recording.people[1 - listener]) !== undefined,
  );

  function* shots(): Generator<Shot> {
    for (const [at, clip] of clips.entries()) {
      const { signals, voice, leadSeconds } = footage[at];
      const shot = (condition: string, frames: Signals): Shot => ({
        clip: clipName(clip),
        condition,
        panels: [...(hasFace[at] ? [{ frames: shown(signals, at) }] : []), { frames }],
        voice: design.sound ? voice?.subarray(Math.round(leadSeconds * AUDIO_RATE_HZ)) : undefined,
      });
      for (const [system, { name }] of design.systems.entries()) {
        yield shot(design.template === "mismatch" ? matchedName(name) : name, listenerOf(system, at));
        if (design.template === "mismatch")
          yield shot(mismatchedName(name), listenerOf(system, clips.indexOf(others[at])));
      }
    }
  }
  const count = clips.length * systems.length * (design.template === "mismatch" ? 2 : 1);
  const hasSound = design.sound && footage.some(({ voice }) => voice);
  const hints = [
    hasFace.includes(true) && "The speaker is on the left, and the listener on the right.",
    hasSound && "Please turn your sound on.",
  ];
  return {
    stimuli: await renderShots(workshop, { ...design, fps }, shots(), count),
    simulated: clips.some(({ recording }) => recording.simulated),
    prompt: hints.filter(Boolean).join(" "),
  };
}
