import { defaultDevice } from "@jax-js/jax";
import { describe, expect, onTestFinished, test, vi } from "vitest";
import * as ops from "../../src/nn/ops.js";
import { jaxRuntime } from "../../src/nn/runtime.js";
import { makeTensor } from "../../src/nn/tensor.js";
import { findBackend } from "../../src/nn/wasm/record.js";
import { loadOnnxRuntime } from "../../src/node/onnx-runtime.js";
import { largestGap } from "../support/numbers.js";
import { CASES, openCase, runOnce } from "./operations.js";

const { add, concat, mul, sum } = ops;
const runtimes = [jaxRuntime, await loadOnnxRuntime(1)];

test.each(Object.keys(CASES))("%s: both runtimes agree, and with finite differences", async (name) => {
  const { inputShapes, inputs, loss, withGradients } = openCase(name);
  const [onJax, onOnnx] = await Promise.all(
    runtimes.map((runtime) => runOnce(runtime, withGradients, inputShapes, inputs)),
  );
  for (const [index, output] of onJax.entries()) expect(largestGap(output, onOnnx[index])).toBeLessThan(2e-5);

  const lossAlone = await runtimes[1].compile({ apply: (values) => [loss(values)], inputShapes });
  const lossAt = async (input, element, change) => {
    const moved = inputs[input].with(element, inputs[input][element] + change);
    return (await lossAlone.run(inputs.with(input, moved)))[0][0];
  };
  for (const [input, gradient] of onOnnx.slice(2).entries()) {
    for (const element of gradient.keys()) {
      const slope = ((await lossAt(input, element, 0.002)) - (await lossAt(input, element, -0.002))) / 0.004;
      expect(gradient[element]).toBeCloseTo(slope, 2);
    }
  }
});

test.each(Object.keys(CASES))(
  "%s: compiling its gradient leaves nothing in jax-js's memory",
  async (name) => {
    const { inputShapes, withGradients } = openCase(name);
    const backend = findBackend();
    const malloc = vi.spyOn(backend, "malloc");
    onTestFinished(() => malloc.mockRestore());
    await jaxRuntime.compile({ apply: withGradients, inputShapes });
    expect(malloc).toHaveBeenCalled();
    for (const { value: slot } of malloc.mock.results) expect(() => backend.readSync(slot)).toThrow();
  },
);

describe.each(runtimes)("on $name", (runtime) => {
  test("activations and their slopes are right far from zero", async () => {
    const x = Float32Array.of(-1e4, -100, 0, 100, 1e4);
    const expected = [
      [ops.sigmoid, [0, 0, 0.5, 1, 1, 0, 0, 0.25, 0, 0]],
      [ops.tanh, [-1, -1, 0, 1, 1, 0, 0, 1, 0, 0]],
      [ops.softplus, [0, 0, Math.LN2, 100, 1e4, 0, 0, 0.5, 1, 1]],
    ];
    for (const [activation, numbers] of expected) {
      const apply = (values) => {
        const [, [slope]] = ops.withGradients(([value]) => sum(activation(value)), values);
        return [concat([activation(values[0]), slope])];
      };
      const [output] = await runOnce(runtime, apply, [[5]], [x]);
      expect(largestGap(output, numbers)).toBeLessThan(1e-6);
    }
  });

  test("no gradient passes stopGradient, or reaches an unused weight", async () => {
    const apply = (values) => ops.withGradients(([x]) => sum(mul(x, ops.stopGradient(x))), values)[1];
    const outputs = await runOnce(runtime, apply, [[2], [1]], [Float32Array.of(2, 3), Float32Array.of(7)]);
    expect(outputs.map((output) => [...output])).toEqual([[2, 3], [0]]);
  });

  test("compiling leaves no weights in jax-js's memory, even when it fails", async () => {
    const made = [];
    const apply = ([x]) => {
      made.push(ops.constant(makeTensor([3])), ops.constant(makeTensor([3])), ops.zeros([3]));
      return [add(mul(x, made.at(-3)), made.at(-1))];
    };
    await runOnce(runtime, apply, [[3]], [new Float32Array(3)]);
    await expect(runtime.compile({ apply, inputShapes: [[2]] })).rejects.toThrow(/broadcast/i);
    expect(made.map(({ refCount }) => refCount)).toEqual([0, 0, 0, 0, 0, 0]);
  });

  test("a host that uses jax-js on another device keeps it, and changes nothing", async () => {
    defaultDevice("cpu");
    onTestFinished(() => void defaultDevice("wasm"));
    const [output] = await runOnce(runtime, ([x]) => [mul(x, x)], [[2]], [Float32Array.of(2, 3)]);
    expect([...output]).toEqual([4, 9]);
    expect(defaultDevice()).toBe("cpu");
  });

  test("a loop carries its state through any number of turns", async () => {
    const apply = ([total, x]) => [add(total, x), total, total];
    const loop = await runtime.compile({ apply, inputShapes: [[1], [1]], carried: 1 });
    const run = async (...numbers) =>
      (await loop.run([Float32Array.of(10), Float32Array.from(numbers)], numbers.length)).map((x) => [...x]);
    expect(await run(1, 2, 3)).toEqual([[16], [10, 11, 13], [10, 11, 13]]);
    expect(await run(5)).toEqual([[15], [10], [10]]);
  });
});
