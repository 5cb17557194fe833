import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { NodlingError } from "../core/errors.js";
import type { SourceKind } from "../formats/source-kinds.js";
import { isMediaName } from "../node/file-kinds.js";

/**
 * Refuses to write tables over an input, over one another, or over any source file of the user's.
 * `writes` has the outputs that are of such a kind themselves.
 */
export async function checkOutputs(
  outputs: (string | undefined)[],
  inputs: (string | undefined)[],
  writes: Partial<Record<SourceKind, string>> = {},
): Promise<void> {
  const taken = new Set(inputs.map((input) => input && resolve(input)));
  for (const output of outputs) {
    if (output === undefined) continue;
    if (isMediaName(output) || taken.has(resolve(output)))
      throw refusal(output, "a recording, an input or another output");
    const kind = await sourceKindAt(output);
    if (kind && writes[kind] !== output) throw refusal(output, kind);
    taken.add(resolve(output));
  }
}

function refusal(place: string, what: string): NodlingError {
  const remedy = "Choose another name, such as result.csv.";
  return new NodlingError("usage", `This output must not replace ${what}.`, { place, remedy });
}

async function sourceKindAt(path: string): Promise<SourceKind | undefined> {
  // The readers take a while to load, and looking into a pipe would wait for ever.
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  const { withText } = await import("../node/read-files.js");
  const { sourceKindOf } = await import("../formats/source-kinds.js");
  return withText(path, async (file) => sourceKindOf(file)).catch(() => undefined);
}
