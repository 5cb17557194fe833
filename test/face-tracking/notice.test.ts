import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { litertNotices } from "../../scripts/litert-notice.js";

const wasm = readFileSync("dist/assets/face/litert.wasm");

test("the built notice credits each project that leaves a trace in LiteRT's WebAssembly", () => {
  const notice = readFileSync("dist/assets/face/NOTICE.txt", "utf8");
  const traces = {
    XNNPACK: "xnn_",
    Eigen: "EigenForTFLite",
    "Protocol Buffers": "third_party/protobuf",
    Abseil: "third_party/absl",
    FlatBuffers: "flatbuffer",
    ruy: "third_party/ruy",
    gemmlowp: "gemmlowp",
    Emscripten: "third_party/emscripten",
  };
  for (const [project, trace] of Object.entries(traces)) {
    expect(wasm.includes(trace), trace).toBe(true);
    expect(notice).toMatch(new RegExp(`^${project}.*\\nCopyright`, "m"));
  }
  for (const terms of ["Apache License", "Permission is hereby granted", "Redistributions in binary form"])
    expect(notice).toContain(terms);
});

test("a project that a later LiteRT adds stops the build", async () => {
  const later = Buffer.concat([wasm, Buffer.from("third_party/zlib/inflate.c")]);
  await expect(litertNotices(later)).rejects.toThrow("LiteRT now contains zlib.");
});
