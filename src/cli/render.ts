import { basename, resolve } from "node:path";
import { type Command, Option } from "commander";
import { NodlingError } from "../core/errors.js";
import { isMediaName } from "../node/file-kinds.js";
import type { FaceStyle } from "../outputs/face-style.js";
import { integerBetween, jsonOption, numberBetween } from "./options.js";
import { warn as onWarning, progressBar } from "./progress.js";

interface Options {
  out: string;
  audio?: string;
  style: FaceStyle;
  height: number;
  fps?: number;
  labels?: boolean;
  json?: boolean;
}

async function render(paths: string[], { out, labels, json, ...options }: Options): Promise<void> {
  if (options.audio && resolve(options.audio) === resolve(out)) {
    throw new NodlingError("usage", "The video would replace the recording that gives its sound.", {
      place: out,
      remedy: "Choose another --out.",
    });
  }
  const recording = paths.find(isMediaName);
  if (recording) {
    throw new NodlingError("usage", "This is a recording, and `render` draws frames.", {
      place: recording,
      remedy: "Make frames from it with `nodling react --out` or `nodling track`, or name it as --audio.",
    });
  }
  const { readSignalsFile } = await import("../node/read-files.js");
  const { renderVideo } = await import("../node/render.js");
  const panels = [];
  for (const place of paths) {
    const label = labels ? basename(place).replace(/\.\w+(\.gz)?$/, "") : undefined;
    panels.push({ frames: await readSignalsFile(place, { onWarning }), place, label });
  }
  const video = await renderVideo(panels, out, { ...options, onWarning, onProgress: progressBar() });
  const { width, height, seconds, fps } = video;
  const summary = `Wrote ${out}: ${width} × ${height}, ${seconds.toFixed(1)} s at ${fps} fps.`;
  console.log(json ? JSON.stringify({ out, ...video }) : summary);
}

export function define(command: Command): void {
  command
    .argument("<frames...>", "frames from `react`, signals from `track`, or a tracker's export")
    .requiredOption("--out <file>", "the .mp4, .webm or .gif to write")
    .option("--audio <file>", "a recording whose sound goes with it")
    .addOption(new Option("--style <style>", "what to draw").choices(["face", "landmarks"]).default("face"))
    .option("--height <pixels>", "the side of each square panel", integerBetween(64, 2160), 480)
    .option("--fps <n>", "frames a second (default: the files' own)", numberBetween(1, 120))
    .option("--labels", "write each file's name on its panel")
    .addOption(jsonOption())
    .action(render);
}
