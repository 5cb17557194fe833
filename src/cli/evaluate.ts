import { type Command, Option } from "commander";
import { oneOf } from "../core/errors.js";
import { PRESET_NAMES } from "../live/api.js";
import { TRAINABLE_KINDS } from "../models/trainers.js";
import type { EvaluateRequest } from "../node/evaluate-corpus.js";
import { checkedVariant, faceChannelsOption, strideOption, VARIANT_HELP } from "./learn2smile-options.js";
import { collect, integerBetween, jsonOption, seedOption } from "./options.js";
import { checkOutputs } from "./outputs.js";
import { progressBar, warn } from "./progress.js";
import { queueOption, type RunnerOptions, withRunner, workersOption } from "./runner.js";

interface Outputs {
  json?: boolean;
  csv?: string;
  report?: string;
}

export function define(command: Command): void {
  command
    .argument("<corpus>")
    .option("--model <model>", 'a folder, "default" or the name of a baseline; may be repeated', collect)
    .option(
      "--frames <folder>",
      "another system's frames, as RECORDING_LISTENER.csv; may be repeated",
      collect,
    )
    .option("--report <file.html>", "write a report with pictures")
    .option("--csv <file>", "write every figure, one a row")
    .addOption(
      new Option("--only <part>", "score only the face's motion, or only the timing of gestures").choices([
        "face",
        "timing",
      ]),
    )
    .addOption(
      new Option("--preset <name>", "the live listener's preset").choices(PRESET_NAMES).default("natural"),
    )
    .addOption(faceChannelsOption())
    .option("--allow-seen", "score every recording, even of people whom a model was trained on")
    .addOption(workersOption())
    .addOption(queueOption())
    .addOption(seedOption())
    .addOption(jsonOption())
    .optionsGroup("Cross-validation:")
    .option("--folds <n>", "train anew in each fold, and so score every group", integerBetween(2, 1000))
    .option(
      "--kind <kind>",
      "the kind to train (default: listener); may be repeated",
      (text, earlier?: string[]) => collect(oneOf(text, TRAINABLE_KINDS, "kind of model"), earlier),
    )
    .option(
      "--variant <names>",
      `a variant of learn2smile to train; may be repeated: ${VARIANT_HELP}`,
      (text, earlier?: string[]) => collect(checkedVariant(text), earlier),
    )
    .option("--epochs <n>", "the most epochs of any stage", integerBetween(1, 100_000))
    .addOption(strideOption())
    .action(async (corpus: string, options: EvaluateRequest & Outputs & RunnerOptions) => {
      const { json, csv, report, workers, queue, ...request } = options;
      await checkOutputs([report, csv], [corpus]);
      const { evaluateCorpus } = await import("../node/evaluate-corpus.js");
      const { writeAtomically } = await import("../node/files.js");
      const { summaryCsv, summaryText } = await import("../research/evaluation/tables.js");
      const result = await withRunner({ workers, queue }, (runner) =>
        evaluateCorpus(corpus, { ...request, onProgress: progressBar(), onWarning: warn }, runner),
      );
      // First, so that a long run is not lost to a file that cannot be written.
      console.log(json ? JSON.stringify(result.summary) : summaryText(result.summary));
      if (csv) await writeAtomically(csv, summaryCsv(result.summary));
      if (report) await writeAtomically(report, await result.report());
    });
}
