import { basename, resolve } from "node:path";
import { type Command, Option } from "commander";
import { NodlingError } from "../core/errors.js";
import { EVENT_LABELS, type EventLabel } from "../core/events.js";
import type { RecipeName } from "../models/backchannel-smile/recipe-names.js";
import { addTableTests, printResult } from "./analyze-table.js";
import { integerBetween, jsonOption, seedOption } from "./options.js";
import { checkOutputs } from "./outputs.js";
import { progressBar } from "./progress.js";
import { queueOption, type RunnerOptions, withRunner, workersOption } from "./runner.js";
import {
  dictionaryOption,
  embeddingOption,
  readSmileFiles,
  recipeOption,
  type SmileFiles,
} from "./smile-options.js";

interface Options extends SmileFiles {
  report?: string;
  seed: number;
  json?: boolean;
}

interface CorpusOptions extends Options {
  event?: EventLabel;
  group: "person" | "dyad";
  csv?: string;
}

interface GeneratorOptions extends Options, RunnerOptions {
  repeats: number;
  recipe?: RecipeName;
  epochs?: number;
}

export function define(analyze: Command): void {
  analyze
    .command("corpus", { isDefault: true })
    .description(
      "what predicts the duration and intensity of smiles, nods or laughs; also as `analyze CORPUS`",
    )
    .argument("[corpus]")
    .option("--report <file.html>", "write a report, and beside it a table of the events")
    .option("--csv <file>", "where that table goes (default: the report's name, ending in .tidy.csv)")
    .addOption(
      new Option("--event <label>", "default: smile, or else nod, or else laugh").choices(EVENT_LABELS),
    )
    .addOption(
      new Option("--group <unit>", "what gets a random intercept")
        .choices(["person", "dyad"])
        .default("person"),
    )
    .addOption(dictionaryOption())
    .addOption(seedOption().hideHelp())
    .addOption(jsonOption())
    .action((path: string | undefined, options: CorpusOptions, command: Command) => {
      // In `analyze corpus`, the one word names both this form and the folder.
      if (path === undefined && analyze.args[0] !== "corpus")
        command.error("error: missing required argument 'corpus'");
      return analyzeEvents(path ?? "corpus", options);
    });
  analyze
    .command("generator")
    .description(
      "train and test the smile generator with each choice of inputs: the paper's Table 2 and Figure 5",
    )
    .argument("<corpus>")
    .option("--report <file.html>", "write a report")
    .option("--repeats <n>", "how many splits", integerBetween(1, 100), 10)
    .addOption(recipeOption())
    .option("--epochs <n>", "the most epochs of each fit", integerBetween(1, 100_000))
    .addOption(embeddingOption())
    .addOption(dictionaryOption())
    .addOption(workersOption())
    .addOption(queueOption())
    .addOption(seedOption())
    .addOption(jsonOption())
    .action(analyzeGenerator);
  addTableTests(analyze);
}

async function analyzeEvents(path: string, options: CorpusOptions): Promise<void> {
  if (/\.[ct]sv(\.gz)?$/i.test(path)) {
    throw new NodlingError("usage", "This is a table, so name a test.", {
      place: path,
      remedy: 'Use analyze anova, glm or mixed, with --formula "y ~ a * b".',
    });
  }
  const { report, csv = report?.replace(/(\.html?)?$/i, ".tidy.csv") } = options;
  await checkOutputs([report, csv], [options.dictionary]);
  const { openCorpus } = await import("../node/corpus-folder.js");
  const { writeAtomically } = await import("../node/files.js");
  const { analyzeCorpus, OUTCOMES } = await import("../research/smiles/analysis.js");
  const show = await import("../research/smiles/analysis-tables.js");
  const { analysis, rows } = await analyzeCorpus(await openCorpus(path), {
    ...(await readSmileFiles(options)),
    label: options.event,
    group: options.group,
    onProgress: progressBar(),
  });
  if (csv) await writeAtomically(csv, show.tidyCsv(rows));
  if (report) {
    const { analysisReport } = await import("../research/smiles/analysis-report.js");
    await writeAtomically(report, analysisReport(analysis, rows, basename(resolve(path))));
  }
  const tests = OUTCOMES.flatMap((outcome) => {
    const parts = show.outcomeSummary(analysis.outcomes[outcome] ?? {});
    return parts.length > 0 ? [`What predicts ${outcome}`, ...parts] : [];
  });
  const note = tests.length > 0 ? [show.SLOPES_NOTE] : [];
  await printResult(
    [analysis, show.describeAnalysis(analysis), show.countsTable(analysis), ...tests, ...note],
    options.json,
  );
}

async function analyzeGenerator(path: string, options: GeneratorOptions): Promise<void> {
  const { report, recipe = "fast", seed, repeats, epochs } = options;
  await checkOutputs([report], [options.dictionary, options.embedding]);
  const { openCorpus } = await import("../node/corpus-folder.js");
  const { runRepeats } = await import("../node/smile-repeats.js");
  const { ablate } = await import("../research/smiles/ablation.js");
  const show = await import("../research/smiles/ablation-tables.js");
  const corpus = await openCorpus(path);
  const settings = { ...(await readSmileFiles(options)), recipe, seed, repeats, maxEpochs: epochs };
  const onProgress = progressBar();
  const result = await withRunner(options, (runner) =>
    ablate(corpus, { ...settings, onProgress, run: (jobs) => runRepeats(jobs, runner, onProgress) }),
  );
  if (report) {
    const { writeAtomically } = await import("../node/files.js");
    const { ablationReport } = await import("../research/smiles/ablation-report.js");
    await writeAtomically(report, ablationReport(result, basename(resolve(path))));
  }
  await printResult([result, ...show.ablationSummary(result)], options.json);
}
