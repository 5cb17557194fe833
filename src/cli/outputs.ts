import { existsSync, statSync } from "node:fs";
import { resolve } from "node:path";
import { NodlingError } from "../core/errors.js";
import { isMediaName } from "../node/file-kinds.js";

/** Refuses to write tables over an input, over one another, or over any source file of the user's. */
export async function checkOutputs(
  outputs: (string | undefined)[],
  inputs: (string | undefined)[],
): Promise<void> {
  const taken = new Set(inputs.map((input) => input && resolve(input)));
  for (const output of outputs) {
    if (output === undefined) continue;
    const protectedKind =
      isMediaName(output) || taken.has(resolve(output))
        ? "a recording, an input or another output"
        : await sourceKindAt(output);
    if (protectedKind) {
      throw new NodlingError("usage", `This output must not replace ${protectedKind}.`, {
        place: output,
        remedy: "Choose another name, such as result.csv.",
      });
    }
    taken.add(resolve(output));
  }
}

async function sourceKindAt(path: string): Promise<string | undefined> {
  // The readers take a while to load, and looking into a pipe would wait for ever.
  if (!existsSync(path) || !statSync(path).isFile()) return undefined;
  const { withText } = await import("../node/read-files.js");
  const { sourceKindOf } = await import("../formats/source-kinds.js");
  return withText(path, async (file) => sourceKindOf(file)).catch(() => undefined);
}
