// Puts all that the face tracker loads into dist/assets/face: MediaPipe's models, and LiteRT to run them.
import { createHash } from "node:crypto";
import { copyFile, mkdir, readFile, rm, writeFile } from "node:fs/promises";
import { build } from "esbuild";
import { WINDOW } from "../../src/perception/face/mesh.js";
import { customOptions, cutModel, resizeModel } from "../face/tflite.js";
import { litertNotices } from "../litert-notice.js";

const OUT = "dist/assets/face";
const PACK_SHA256 = "dbe5905c582c0462cdaea17e7e6ecea92edaa8cccc515c5e2e7291f2cbb5fb99";

const pack = await readFile("node_modules/@mediapipe/face_mesh/face_mesh_solution_packed_assets.data");
if (createHash("sha256").update(pack).digest("hex") !== PACK_SHA256) {
  throw new Error(
    "@mediapipe/face_mesh has changed, so the byte ranges and tensor numbers here no longer hold.",
  );
}
await mkdir(OUT, { recursive: true });
await writeFile(`${OUT}/detector.tflite`, pack.subarray(3_757_224, 3_986_256));

// LiteRT lacks three of this model's operations, and gives nonsense without an error if it is loaded whole.
// So it is cut before and after them, and src/perception/face/mesh.ts does their work.
// One more cut lets its costly first layers look at a smaller window.
const attention = pack.subarray(0, 2_495_952);
const TENSORS = { picture: 0, features: 35, outline: 65, mesh: 186, presence: 710, patches: [199, 200, 201] };
const DETAILS = { lips: 684, eyes: [687, 693], irises: [690, 696] };
const parts = {
  stem: resizeModel(cutModel(attention, [TENSORS.picture], [TENSORS.outline, TENSORS.features]), WINDOW),
  mesh: cutModel(attention, [TENSORS.outline], [TENSORS.mesh, TENSORS.presence]),
  details: cutModel(attention, TENSORS.patches, [DETAILS.lips, ...DETAILS.eyes, ...DETAILS.irises]),
};
for (const [name, bytes] of Object.entries(parts)) await writeFile(`${OUT}/${name}.tflite`, bytes);
await writeFile(`${OUT}/patches.json`, JSON.stringify(customOptions(attention, "Landmarks2TransformMatrix")));

// LiteRT's build for plain SIMD runs everywhere, gives the same numbers everywhere, and is as fast as the others here.
const LITERT = "node_modules/@litertjs/core/wasm/litert_wasm_compat_internal";
const ENTRY = "./scripts/face/litert-entry.js";
const wasm = await readFile(`${LITERT}.wasm`);
await writeFile(`${OUT}/litert.wasm`, wasm);
// The glue is CommonJS in a package of ES modules, so it is bundled from a copy with the right ending.
const glue = `./${OUT}/glue.cjs`;
await copyFile(`${LITERT}.js`, glue);
await build({
  entryPoints: [ENTRY],
  outfile: `${OUT}/litert.js`,
  bundle: true,
  minify: true,
  format: "esm",
  alias: { "@litertjs/wasm-utils": ENTRY, "litert-glue": glue },
  external: ["node:*"],
  // The same code on every platform, with no use of the GPU and no chatter.
  define: { "globalThis.process": "undefined", "navigator.gpu": "undefined" },
  drop: ["console"],
  logLevel: "error",
});
await rm(glue);

await writeFile(
  `${OUT}/NOTICE.txt`,
  `The .tflite files and patches.json come from MediaPipe Face Mesh (@mediapipe/face_mesh), Copyright Google LLC.
Changed: the attention mesh is cut into stem.tflite, mesh.tflite and details.tflite, and the first takes a smaller picture.

The litert files are LiteRT.js (@litertjs/core), Copyright Google LLC.
Changed: the scripts are bundled with another loader.

Both are under this licence:
${await readFile("node_modules/flatbuffers/LICENSE", "utf8")}${await litertNotices(wasm)}`,
);
