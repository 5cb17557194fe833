import type { Program } from "../runtime.js";
import { tracing } from "../tracing.js";
import { type Recording, recordLaunches, type Slot } from "./record.js";

/** The outputs are valid until the next call, to which they may be passed. */
export type WasmFunction = (inputs: Float32Array[]) => Float32Array[];

const ALIGNMENT = 64;
const PAGE_BYTES = 65536;

/** Gives each slot an address. One that holds a passing result is used again after its last reader. */
function planMemory({ inputs, launches, outputs }: Recording): {
  addresses: Map<Slot, number>;
  bytes: number;
} {
  const addresses = new Map<Slot, number>();
  const lastUses = new Map(launches.flatMap((launch) => launch.slots.map((slot) => [slot, launch] as const)));
  const freeByBytes = new Map<number, number[]>();
  let bytes = 0;
  const extend = (slot: Slot): number => {
    const address = bytes;
    bytes += Math.ceil(slot.bytes / ALIGNMENT) * ALIGNMENT;
    return address;
  };

  const lasting = new Set([...inputs, ...outputs, ...[...lastUses.keys()].filter(({ content }) => content)]);
  for (const slot of lasting) addresses.set(slot, extend(slot));
  for (const launch of launches) {
    const passing = new Set(launch.slots.filter((slot) => !lasting.has(slot)));
    for (const slot of passing) {
      if (!addresses.has(slot)) addresses.set(slot, freeByBytes.get(slot.bytes)?.pop() ?? extend(slot));
    }
    for (const slot of passing) {
      if (lastUses.get(slot) !== launch) continue;
      freeByBytes.set(slot.bytes, [...(freeByBytes.get(slot.bytes) ?? []), addresses.get(slot) as number]);
    }
  }
  return { addresses, bytes };
}

/** Lays the kernels out on a memory of their own, which is collected along with them. */
function link(recording: Recording): {
  kernels: (() => void)[];
  inputs: Float32Array[];
  outputs: Float32Array[];
} {
  const { addresses, bytes } = planMemory(recording);
  const pages = Math.ceil((bytes + ALIGNMENT) / PAGE_BYTES);
  // Where threads are possible, jax-js's kernels accept only shared memory.
  const shared = typeof SharedArrayBuffer !== "undefined" && typeof Worker !== "undefined";
  const memory = new WebAssembly.Memory({ initial: pages, maximum: pages, shared });
  for (const [{ content }, address] of addresses)
    if (content) new Uint8Array(memory.buffer).set(content, address);

  const instances = new Map<WebAssembly.Module, WebAssembly.Instance>();
  const kernels = recording.launches.map(({ module, slots, workSize }) => {
    const instance = instances.get(module) ?? new WebAssembly.Instance(module, { env: { memory } });
    instances.set(module, instance);
    const kernel = instance.exports.kernel as (...parameters: unknown[]) => void;
    return kernel.bind(undefined, ...slots.map((slot) => addresses.get(slot)), 0, workSize);
  });
  const view = (slot: Slot): Float32Array =>
    new Float32Array(memory.buffer, addresses.get(slot), slot.bytes / 4);
  return { kernels, inputs: recording.inputs.map(view), outputs: recording.outputs.map(view) };
}

/** One turn of the program, as a synchronous function. */
export function compileToWasm(program: Program): WasmFunction {
  const { kernels, inputs, outputs } = link(tracing(() => recordLaunches(program)));
  // An input that is returned as it came would be overwritten while the next inputs are copied in.
  const isInput = outputs.map((output) => inputs.some(({ byteOffset }) => byteOffset === output.byteOffset));
  return (data) => {
    for (let index = 0; index < inputs.length; index++) inputs[index].set(data[index]);
    for (const kernel of kernels) kernel();
    return outputs.map((output, index) => (isInput[index] ? output.slice() : output));
  };
}
