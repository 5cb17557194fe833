// LiteRT's package has no notices for the projects compiled into it. These were found from the paths and
// symbols in its WebAssembly, and from what those projects depend on. cpuinfo is left out of builds for the web.
import { readFile } from "node:fs/promises";

/** The name and address, then the copyright lines and any remark. */
type Credit = string[];

// biome-ignore format: one project a line
const APACHE: Credit[] = [
  ["TensorFlow Lite (https://github.com/tensorflow/tensorflow)", "Copyright 2020 The TensorFlow Authors. All Rights Reserved."],
  ["ML Drift (https://github.com/google-ai-edge/ml-drift)", "Copyright 2024 The ML Drift Authors."],
  ["Abseil (https://github.com/abseil/abseil-cpp)", "Copyright 2017 The Abseil Authors.", "Copyright 2016 Google Inc. All Rights Reserved."],
  ["FlatBuffers (https://github.com/google/flatbuffers)", "Copyright 2014 Google Inc. All rights reserved."],
  ["ruy (https://github.com/google/ruy)", "Copyright 2020 Google LLC. All Rights Reserved."],
  ["gemmlowp (https://github.com/google/gemmlowp)", "Copyright 2015 The Gemmlowp Authors. All Rights Reserved."],
  ["TCMalloc (https://github.com/google/tcmalloc)", "Copyright 2019 The TCMalloc Authors"],
  ["libc++, libc++abi and compiler-rt (https://github.com/llvm/llvm-project), with the LLVM exceptions"],
];

// biome-ignore format: one project a line
const MIT: Credit[] = [
  ["Emscripten, and its WebGPU bindings (https://github.com/emscripten-core/emscripten)", "Copyright (c) 2010-2014 Emscripten authors, see AUTHORS file."],
  ["Node.js's path functions, in Emscripten", "Copyright Joyent, Inc. and other Node contributors. All rights reserved."],
  ["musl (https://musl.libc.org)", "Copyright © 2005-2020 Rich Felker, et al.", "Much of its mathematics is under permissive terms of its own:", "Copyright © 1993,2004 Sun Microsystems", "Copyright © 2003-2011 David Schultz", "Copyright © 2003-2009 Steven G. Kargl", "Copyright © 2003-2009 Bruce D. Evans", "Copyright © 2008 Stephen L. Moshier", "Copyright © 2017-2018 Arm Limited"],
  ["FP16 (https://github.com/Maratyszcza/FP16)", "Copyright (c) 2017 Facebook Inc.", "Copyright (c) 2017 Georgia Institute of Technology", "Copyright 2019 Google LLC"],
  ["FXdiv (https://github.com/Maratyszcza/FXdiv)", "Copyright (c) 2017 Facebook Inc.", "Copyright (c) 2016-2017 Marat Dukhan"],
  ["FarmHash (https://github.com/google/farmhash)", "Copyright (c) 2014 Google, Inc."],
  ["utf8_range, in Protocol Buffers", "Copyright (c) 2019 Yibo Cai", "Copyright 2022 Google LLC"],
];

/** Each with the name that its third clause protects, if it has that clause. */
// biome-ignore format: one project a line
const BSD: [Credit, protectedName?: string][] = [
  [["XNNPACK (https://github.com/google/XNNPACK)", "Copyright (c) Facebook, Inc. and its affiliates. All rights reserved.", "Copyright 2019 Google LLC"], "Facebook"],
  [["pthreadpool (https://github.com/google/pthreadpool)", "Copyright 2019 Google LLC", "Copyright (c) 2017 Facebook Inc.", "Copyright (c) 2015-2017 Georgia Institute of Technology", "All rights reserved."]],
  [["Protocol Buffers (https://github.com/protocolbuffers/protobuf)", "Copyright 2008 Google Inc. All rights reserved."], "of Google Inc."],
  [["Dawn's WebGPU headers (https://dawn.googlesource.com/dawn)", "Copyright 2024 The Dawn & Tint Authors", 'Copyright (c) 2019, "WebGPU native" developers', "All rights reserved."], "of the copyright holder"],
];

const EIGEN = `Eigen (https://eigen.tuxfamily.org)
Copyright (C) 2008 Gael Guennebaud <gael.guennebaud@inria.fr>
Copyright (C) 2007-2011 Benoit Jacob <jacob.benoit.1@gmail.com>
Copyright (C) 2014 Benoit Steiner <benoit.steiner.goog@gmail.com>
Copyright (c) Fabian Giesen, 2016
and the other authors that its files name.

Eigen is subject to the terms of the Mozilla Public License, v. 2.0 (https://mozilla.org/MPL/2.0/).
Its source code is available under those terms at https://gitlab.com/libeigen/eigen.`;

const OOURA = `Ooura's FFT package (https://github.com/tensorflow/tensorflow/tree/master/third_party/fft2d)

Copyright(C) 1997,2001 Takuya OOURA (email: ooura@kurims.kyoto-u.ac.jp).
You may use, copy, modify this code for any purpose and
without fee. You may distribute this ORIGINAL package.`;

function bsdTerms(protectedName?: string): string {
  const thirdClause = `
* Neither the name ${protectedName} nor the names of its contributors may be used to
  endorse or promote products derived from this software without specific
  prior written permission.
`;
  return `Redistribution and use in source and binary forms, with or without
modification, are permitted provided that the following conditions are met:

* Redistributions of source code must retain the above copyright notice, this
  list of conditions and the following disclaimer.

* Redistributions in binary form must reproduce the above copyright notice,
  this list of conditions and the following disclaimer in the documentation
  and/or other materials provided with the distribution.
${protectedName ? thirdClause : ""}
THIS SOFTWARE IS PROVIDED BY THE COPYRIGHT HOLDERS AND CONTRIBUTORS "AS IS"
AND ANY EXPRESS OR IMPLIED WARRANTIES, INCLUDING, BUT NOT LIMITED TO, THE
IMPLIED WARRANTIES OF MERCHANTABILITY AND FITNESS FOR A PARTICULAR PURPOSE ARE
DISCLAIMED. IN NO EVENT SHALL THE COPYRIGHT HOLDER OR CONTRIBUTORS BE LIABLE
FOR ANY DIRECT, INDIRECT, INCIDENTAL, SPECIAL, EXEMPLARY, OR CONSEQUENTIAL
DAMAGES (INCLUDING, BUT NOT LIMITED TO, PROCUREMENT OF SUBSTITUTE GOODS OR
SERVICES; LOSS OF USE, DATA, OR PROFITS; OR BUSINESS INTERRUPTION) HOWEVER
CAUSED AND ON ANY THEORY OF LIABILITY, WHETHER IN CONTRACT, STRICT LIABILITY,
OR TORT (INCLUDING NEGLIGENCE OR OTHERWISE) ARISING IN ANY WAY OUT OF THE USE
OF THIS SOFTWARE, EVEN IF ADVISED OF THE POSSIBILITY OF SUCH DAMAGE.`;
}

/** The folders that the WebAssembly names. `odml` is LiteRT itself, and `gloop` is Google's own utility code. */
const KNOWN_FOLDERS = "absl emscripten gloop ml_drift odml protobuf ruy tcmalloc tensorflow".split(" ");

/** The notices of the projects inside `wasm` and its script. They refer to an Apache licence above them. */
export async function litertNotices(wasm: Buffer): Promise<string> {
  for (const [, folder] of wasm.toString("latin1").matchAll(/third_party\/(\w+)/g)) {
    if (!KNOWN_FOLDERS.includes(folder))
      throw new Error(`LiteRT now contains ${folder}. Add its notice to scripts/litert-notice.ts.`);
  }
  const list = (...credits: Credit[]): string => credits.map((lines) => lines.join("\n")).join("\n\n");
  const mit = await readFile("LICENSE", "utf8");
  return [
    `The litert files contain the projects below. These are under the Apache licence above:\n\n${list(...APACHE)}`,
    `These are under the MIT licence that follows them:\n\n${list(...MIT)}\n\n${mit.slice(mit.indexOf("Permission")).trim()}`,
    ...BSD.map(([credit, protectedName]) => `${list(credit)}\n\n${bsdTerms(protectedName)}`),
    EIGEN,
    OOURA,
  ]
    .map((notice) => `\n${"-".repeat(80)}\n${notice}\n`)
    .join("");
}
