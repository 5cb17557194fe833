// jax-js compiles a function to WebAssembly kernels, but hashes, instantiates and allocates for each of them
// on every call, which costs a small network three times its arithmetic. So we note once what it would launch.
// This reads jax-js's backend, which is why that package is pinned.
import { jit, numpy as np } from "@jax-js/jax";
import { constant, type Value } from "../ops.js";
import type { Program } from "../runtime.js";
import { makeTensor } from "../tensor.js";

type Backend = Parameters<Value["_putSync"]>[0];

export interface Slot {
  bytes: number;
  /** For a slot that no kernel writes. */
  content?: Uint8Array;
}

export interface Launch {
  module: WebAssembly.Module;
  workSize: number;
  /** The inputs, then the output. */
  slots: Slot[];
}

export interface Recording {
  inputs: Slot[];
  launches: Launch[];
  outputs: Slot[];
}

/** jax-js does not export its backend, but it shows it to each argument of a compiled function. */
export function findBackend(): Backend {
  const probe = np.zeros([]);
  let found: Backend | undefined;
  probe._putSync = (backend) => {
    found = backend;
    return probe;
  };
  jit((x: Value) => x)(probe).dispose();
  return found as Backend;
}

/** Call it within `tracing`, which chooses the backend and frees the inputs. */
export function recordLaunches({ apply, inputShapes }: Program): Recording {
  const backend = findBackend();
  const slots = new Map<number, Slot>();
  const slotAt = (id: number): Slot => {
    const known = slots.get(id);
    if (known) return known;
    const content = backend.readSync(id);
    slots.set(id, { bytes: content.length, content });
    return slotAt(id);
  };

  const launches: Launch[] = [];
  const compiled = jit(apply);
  const { dispatch } = backend;
  backend.dispatch = ({ source, data }, inputs, [output]) => {
    slots.set(output, { bytes: (source as { bytes: number }).bytes });
    const { module, workSize } = data.program;
    launches.push({ module, workSize, slots: [...inputs, output].map(slotAt) });
  };
  const values = inputShapes.map((shape) => constant(makeTensor(shape)));
  try {
    const inputs = values.map((value) => slotAt(value._realizeSource()));
    const outputs = compiled(values.map((value) => value.ref)).map((value) => {
      // Kernels are launched only when their result is read.
      value.ref.dataSync();
      const slot = slotAt(value._realizeSource());
      value.dispose();
      return slot;
    });
    return { inputs, launches, outputs };
  } finally {
    backend.dispatch = dispatch;
    compiled.dispose();
  }
}
