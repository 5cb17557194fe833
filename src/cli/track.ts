import type { Command } from "commander";
import type { Side } from "../perception/face/image.js";
import { channelOption, jsonOption, sideOption } from "./options.js";
import { checkOutputs } from "./outputs.js";
import { progressBar, warn } from "./progress.js";

interface Options {
  out: string;
  side?: Side;
  channel?: number;
  json?: boolean;
}

async function track(path: string, { out, side, channel, json }: Options): Promise<void> {
  await checkOutputs([out], [path]);
  const { lastTime } = await import("../core/signals.js");
  const { signalsCsv } = await import("../formats/signals-csv.js");
  const { writeAtomically } = await import("../node/files.js");
  const { faceShare, trackMedia } = await import("../node/track-media.js");
  const warnings: string[] = [];
  const signals = await trackMedia(path, {
    side,
    channel,
    onProgress: progressBar(),
    onWarning: (text) => warnings.push(text),
  });
  await writeAtomically(out, signalsCsv(signals));

  for (const warning of warnings) warn(warning);
  const { time, channels } = signals;
  const result = {
    out,
    rows: time.length,
    seconds: lastTime(signals),
    channels: Object.keys(channels),
    faceShare: faceShare(signals),
    warnings,
  };
  const face = channels.headYaw ? `a face in ${Math.round(100 * result.faceShare)}% of them` : "no video";
  const summary = `Wrote ${out}: ${result.rows} rows over ${result.seconds.toFixed(1)} s, with ${face} and ${channels.speaking ? "the voice" : "no sound"}.`;
  console.log(json ? JSON.stringify(result) : summary);
}

export function define(command: Command): void {
  command
    .argument("<media>", "a video or audio file")
    .requiredOption("--out <file>", "the signals to write, as .csv or .csv.gz")
    .addOption(sideOption())
    .addOption(channelOption())
    .addOption(jsonOption())
    .action(track);
}
