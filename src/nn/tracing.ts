import { defaultDevice, type numpy as np } from "@jax-js/jax";

let madeWhileTracing: np.Array[] | undefined;

/**
 * Runs `work`, which traces a function, and then frees its constants, since jax-js's memory is not collected.
 * The default device is global, and a host that uses jax-js itself may have chosen another.
 */
export function tracing<Result>(work: () => Result): Result {
  const [hostDevice, outer] = [defaultDevice(), madeWhileTracing];
  const made: np.Array[] = [];
  defaultDevice("wasm");
  madeWhileTracing = made;
  try {
    return work();
  } finally {
    madeWhileTracing = outer;
    defaultDevice(hostDevice);
    // A trace that failed still holds references of its own.
    for (const value of made) while (value.refCount > 0) value.dispose();
  }
}

export function freedAfterTracing(value: np.Array): np.Array {
  madeWhileTracing?.push(value);
  return value;
}
