import { type Command, InvalidArgumentError, Option } from "commander";
import { NodlingError } from "../core/errors.js";
import { BEHAVIOURS, type Gains, MAX_GAIN, PRESET_NAMES } from "../live/api.js";
import type { ReactRequest } from "../node/react-to-files.js";
import { channelOption, collect, jsonOption, numberBetween, seedOption, sideOption } from "./options.js";
import { checkOutputs } from "./outputs.js";
import { progressBar, warn } from "./progress.js";
import { type AnimationOptions, prepareAnimations, prepareTargets } from "./react-outputs.js";

interface Options extends ReactRequest, AnimationOptions {
  gain?: Partial<Gains>;
  out?: string;
  events?: string;
  scores?: string;
  landmarks?: boolean;
  to?: string[];
  json?: boolean;
}

export function define(command: Command): void {
  command
    .argument("[media]", "an audio or video file of the person who is listened to")
    .option("--signals <file>", "their signals, or a face tracker's export")
    .option("--words <file>", "their transcript")
    .option("--speaker <name>", "whose words, in a transcript of several people")
    .addOption(sideOption())
    .addOption(channelOption())
    .option("--model <folder>", "a model's folder or a baseline's name", "default")
    .addOption(new Option("--preset <name>", "how it listens").choices(PRESET_NAMES).default("attentive"))
    .option("--gain <behaviour=n>", "scale a behaviour, such as smile=0 or backchannel=1", collectGain)
    .option("--sombre", "answer smiles with nods, and never smile")
    .addOption(seedOption())
    .optionsGroup("Output (with none, the events are printed):")
    .option("--out <file>", "write the frames")
    .option("--fps <n>", "frames a second", numberBetween(1, 240), 30)
    .option("--landmarks", "add the 68 landmarks to the frames")
    .option("--events <file>", "write the nods, smiles and blinks")
    .option("--scores <file>", "write the model's scores")
    .option("--live-link <file>", "write the frames as a Live Link Face CSV file")
    .option("--gltf <file.glb>", "write the frames as a glTF animation")
    .option("--rig <file.glb>", "for --gltf: your own model, which is copied and animated")
    .option(
      "--to <url>",
      "play it in real time to furhat://, furhat-remote://, vmc:// or livelink://HOST:PORT",
      collect,
    )
    .addOption(jsonOption())
    .action(react);
}

async function react(media: string | undefined, options: Options): Promise<void> {
  const inputs = [media, options.signals, options.words];
  const outputs = [options.out, options.events, options.scores, options.liveLink, options.gltf];
  if (inputs.every((input) => input === undefined)) {
    throw new NodlingError("usage", "There is nothing to react to.", {
      remedy: "Name a recording, --signals or --words.",
    });
  }
  await checkOutputs(outputs, [...inputs, options.rig], {
    "a table of events": options.events,
    "a Live Link Face export": options.liveLink,
  });
  const writeAnimations = await prepareAnimations(options);
  const play = options.to && (await prepareTargets(options.to));

  const { reactToFiles } = await import("../node/react-to-files.js");
  const { eventsCsv } = await import("../formats/annotations-csv.js");
  const { signalsCsv } = await import("../formats/signals-csv.js");
  const { writeAtomically } = await import("../node/files.js");
  const { withLandmarks } = await import("../perception/face/landmark-map.js");
  const request = { ...options, media, gains: options.gain, onProgress: progressBar(), onWarning: warn };
  const reaction = await reactToFiles(request);
  const { frames, events, scores, seconds } = reaction;
  if (options.scores && !scores) {
    throw new NodlingError("usage", "This model gives no scores.", {
      place: options.model,
      remedy: "Leave out --scores.",
    });
  }

  if (options.out)
    await writeAtomically(
      options.out,
      signalsCsv(options.landmarks && !frames.channels.x_0 ? withLandmarks(frames) : frames),
    );
  if (options.events) await writeAtomically(options.events, eventsCsv(events));
  if (options.scores && scores) await writeAtomically(options.scores, signalsCsv(scores));
  await writeAnimations(frames);
  await play?.(reaction);

  const counts: Record<string, number> = { nod: 0, smile: 0, blink: 0 };
  for (const { label } of events) counts[label] = (counts[label] ?? 0) + 1;
  const tally = Object.entries(counts).map(([label, count]) => `${count} ${label}${count === 1 ? "" : "s"}`);
  if (options.json) console.log(JSON.stringify({ seconds, frames: frames.time.length, counts, events }));
  else if (play || outputs.some(Boolean))
    console.log(`Listened for ${seconds.toFixed(1)} s: ${tally.join(", ")}.`);
  else for (const chunk of eventsCsv(events)) process.stdout.write(chunk);
}

function collectGain(text: string, earlier: Partial<Gains> = {}): Partial<Gains> {
  const [name, value = ""] = text.split("=");
  if (!BEHAVIOURS.some((behaviour) => behaviour === name))
    throw new InvalidArgumentError(`Choose from: ${BEHAVIOURS.join(", ")}.`);
  return { ...earlier, [name]: numberBetween(0, MAX_GAIN)(value) };
}
