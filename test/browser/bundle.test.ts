// What a user's bundler keeps of the package.
import { build } from "esbuild";
import { expect, test } from "vitest";
import { PACKAGE } from "./support.js";

/** The files that add code to a page before anything is loaded on demand. */
async function filesAtStart(contents: string): Promise<string[]> {
  const { metafile } = await build({
    stdin: { contents, resolveDir: PACKAGE },
    bundle: true,
    splitting: true,
    format: "esm",
    outdir: "page",
    write: false,
    metafile: true,
  });
  const chunks = new Set(["page/stdin.js"]);
  for (const chunk of chunks) {
    for (const { kind, path } of metafile.outputs[chunk].imports)
      if (kind === "import-statement") chunks.add(path);
  }
  return [...chunks].flatMap((chunk) =>
    Object.entries(metafile.outputs[chunk].inputs).flatMap(([file, part]) =>
      part.bytesInOutput ? file : [],
    ),
  );
}

test("a page gets the element, and no library for files, checks or training", async () => {
  const files = await filesAtStart('import "nodling/browser";');
  expect(files).toContain("dist/browser/element.js");
  expect(files.filter((file) => /@exodus|papaparse|ml-matrix|zod/.test(file))).toEqual([]);
});
