import { join } from "node:path";
import { type Command, Option } from "commander";
import { NodlingError } from "../core/errors.js";
import type { CreateOptions } from "../node/study/create.js";
import { collect, jsonOption, portOption, seedOption } from "./options.js";
import { checkOutputs } from "./outputs.js";
import { progressBar, warn } from "./progress.js";

interface ServeOptions {
  port: number;
  host: string;
  token?: string;
  origin?: string[];
  json?: boolean;
}

interface ResultsOptions {
  report?: string;
  csv?: string;
  participants?: string;
  json?: boolean;
}

async function create(design: string, options: CreateOptions & { json?: boolean }): Promise<void> {
  const { createStudy } = await import("../node/study/create.js");
  const { template, conditions, stimuli, slots } = await createStudy(design, {
    ...options,
    onProgress: progressBar(),
    onWarning: warn,
  });
  const trials = slots.reduce((most, { length }) => Math.max(most, length), 0);
  const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? "" : "s"}`;
  console.log(
    options.json
      ? JSON.stringify({ template, conditions, stimuli: stimuli.length, participants: slots.length, trials })
      : `Made ${options.out}: ${stimuli.length} stimuli of ${conditions.join(", ")}. It needs ${counted(slots.length, "participant")}, with up to ${counted(trials, "trial")} each.`,
  );
}

async function serve(folder: string, { origin, json, ...options }: ServeOptions): Promise<void> {
  const { untilInterrupted } = await import("../node/http-server.js");
  const { serveStudy } = await import("../node/study/server.js");
  const { url, close } = await serveStudy(folder, { ...options, origins: origin });
  const interrupted = untilInterrupted();
  const link = options.token ? `${url}?token=YOUR-TOKEN` : url;
  console.log(json ? JSON.stringify({ url }) : `The study is at ${link} until you press Ctrl-C.`);
  await interrupted;
  await close();
}

async function results(
  folder: string,
  { report, csv, participants: people, json }: ResultsOptions,
): Promise<void> {
  const { writeAtomically } = await import("../node/files.js");
  const { readStudy, STUDY_FILE } = await import("../node/study/folder.js");
  const { participantsOf, readLogs } = await import("../node/study/logs.js");
  const { answersCsv, participantsCsv, studyResults } = await import("../research/study/results.js");
  const { resultsText } = await import("../research/study/tables.js");
  const study = await readStudy(folder);
  const logs = await readLogs(folder, study);
  await checkOutputs([report, csv, people], [join(folder, STUDY_FILE), ...logs.map(({ path }) => path)]);
  const participants = participantsOf(logs);
  const found = studyResults(
    study,
    participants,
    logs.filter(({ participant }) => participant === "withdrawn").length,
  );
  if (csv) await writeAtomically(csv, answersCsv(study, participants));
  if (people) await writeAtomically(people, participantsCsv(study, participants));
  if (report)
    await writeAtomically(report, (await import("../research/study/report.js")).studyReport(study, found));
  console.log(json ? JSON.stringify(found) : resultsText(found));
}

async function withdraw(folder: string, name: string): Promise<void> {
  const { AnswerStore } = await import("../node/study/store.js");
  const store = await AnswerStore.open(folder);
  try {
    const key = store.keyOf(name);
    if (!key)
      throw new NodlingError("bad-input", `There is no participant "${name}".`, {
        place: folder,
        remedy: "`study results --participants` lists them.",
      });
    await store.withdraw(key);
  } finally {
    await store.close();
  }
  console.log("Their answers and id are deleted. Export the results again, and delete earlier copies.");
}

export function define(study: Command): void {
  study
    .command("create")
    .description("render and counterbalance the stimuli of a design")
    .argument("<design>", "a JSON file; see docs/studies.md")
    .requiredOption("--out <study>", "the folder to make")
    .option("--corpus <folder>", "in place of the design's corpus")
    .option(
      "--model <folder>",
      "a model, a baseline or `real`, in place of the design's systems; may be repeated",
      collect,
    )
    .option("--force", "replace a study that has no answers")
    .addOption(seedOption())
    .addOption(jsonOption())
    .action(create);
  study
    .command("serve")
    .description("show the study to participants, and store their answers")
    .argument("<study>", "the study's folder")
    .addOption(portOption(4190))
    .option("--host <address>", "the address to bind; any but loopback needs a token", "127.0.0.1")
    .addOption(new Option("--token <secret>", "what the study's link must carry").env("NODLING_TOKEN"))
    .option("--origin <url>", "the public address of a proxy in front; may be repeated", collect)
    .addOption(jsonOption())
    .action(serve);
  study
    .command("results")
    .description("test the answers so far")
    .argument("<study>", "the study's folder")
    .option("--report <file.html>", "write a page with tables and plots")
    .option("--csv <file>", "write every answer, one to a row")
    .option("--participants <file>", "write a CSV of platform ids and completion codes")
    .addOption(jsonOption())
    .action(results);
  study
    .command("withdraw")
    .description("delete the answers of someone who asks for it; stop the server first")
    .argument("<study>", "the study's folder")
    .argument("<participant>", "their platform id, or their name in the results")
    .action(withdraw);
}
