// Turns a function traced by jax-js into ONNX operators. It reads jax-js's own program format, so that
// package is pinned, and the tests compare every operation and its gradient on both runtimes.
import { type Jaxpr, makeJaxpr, numpy as np } from "@jax-js/jax";
import type { Value } from "../ops.js";
import type { Program } from "../runtime.js";
import { tracing } from "../tracing.js";
import { elementwise, reduce } from "./arithmetic.js";
import { dot } from "./dot.js";
import { Graph } from "./graph.js";
import { ELEMENT_TYPES, encodeOnnx } from "./serialise.js";
import { indicesOf, materialise, rearrange, reshapeView, type View, viewOf } from "./view.js";

type Equation = Jaxpr["eqns"][number];

const ELEMENTWISE: Record<string, string> = {
  add: "Add",
  mul: "Mul",
  neg: "Neg",
  reciprocal: "Reciprocal",
  exp: "Exp",
  log: "Log",
  sqrt: "Sqrt",
  min: "Min",
  max: "Max",
  where: "Where",
  less: "Less",
};
const REDUCTIONS: Record<string, string> = { Add: "ReduceSum", Max: "ReduceMax" };

function operatorFor(table: Record<string, string>, name: string): string {
  if (!table[name]) throw new Error(`"${name}" has no lowering to ONNX. Use only the functions of ops.ts.`);
  return table[name];
}

function lowerCall(graph: Graph, { params }: Equation, inputs: View[]): View[] {
  const outputs = lowerJaxpr(graph, params.jaxpr, inputs);
  // Under differentiation the name gains a suffix, and the call also returns tangents.
  const operator = /^onnx:([A-Za-z]+)/.exec(params.name)?.[1];
  if (!operator) return outputs;
  return outputs.with(0, elementwise(graph, operator, [inputs[params.numConsts]], outputs[0].shape));
}

function lowerEquation(graph: Graph, equation: Equation, inputs: View[]): View | View[] {
  const { params } = equation;
  const primitive: string = equation.primitive;
  const { shape } = equation.outBinders[0].aval;
  const [first] = inputs;
  const withIntegers = (operator: string, ...lists: number[][]): View =>
    viewOf(
      graph.apply(operator, [materialise(graph, first), ...lists.map((list) => graph.integers(list))], shape),
    );
  const ends = (pairs: number[][]): number[][] => [0, 1].map((end) => pairs.map((pair) => pair[end]));

  switch (primitive) {
    case "stop_gradient":
      return first;
    case "jit":
      return lowerCall(graph, equation, inputs);
    case "dot":
      return dot(graph, inputs, shape);
    case "reduce":
      return reduce(graph, operatorFor(REDUCTIONS, params.op), first, params.axis);
    case "cast":
      return elementwise(graph, "Cast", inputs, shape, { to: ELEMENT_TYPES[params.dtype as "float32"] });
    case "transpose":
      return rearrange(first, shape, params.perm);
    case "broadcast": {
      const kept = indicesOf(shape).filter((axis) => !params.axis.includes(axis));
      return rearrange(
        first,
        shape,
        shape.map((_, axis) => (kept.includes(axis) ? kept.indexOf(axis) : undefined)),
      );
    }
    case "reshape":
      return reshapeView(graph, first, shape);
    case "concatenate":
      return viewOf(
        graph.apply(
          "Concat",
          inputs.map((view) => materialise(graph, view)),
          shape,
          { axis: params.axis },
        ),
      );
    case "split":
      return graph.split(materialise(graph, first), params.axis, params.sizes).map((part) => viewOf(part));
    case "shrink":
      return withIntegers("Slice", ...ends(params.slice));
    case "pad":
      return withIntegers("Pad", ends(params.width).flat());
    default:
      return elementwise(
        graph,
        operatorFor(ELEMENTWISE, primitive === "compare" ? params.op : primitive),
        inputs,
        shape,
      );
  }
}

function lowerJaxpr(graph: Graph, { inBinders, eqns, outs }: Jaxpr, inputs: View[]): View[] {
  const views = new Map(inBinders.map((variable, index) => [variable, inputs[index]]));
  const read = (atom: Jaxpr["outs"][number]): View =>
    "value" in atom ? viewOf(graph.scalar(atom.value, atom.dtype)) : (views.get(atom) as View);
  for (const equation of eqns) {
    const outputs = [lowerEquation(graph, equation, equation.inputs.map(read))].flat();
    for (const [index, variable] of equation.outBinders.entries()) views.set(variable, outputs[index]);
  }
  return outs.map(read);
}

/** The bytes of an ONNX model with the program's inputs and outputs, in order. */
export function lowerToOnnx({ apply, inputShapes, carried }: Program): Uint8Array {
  const graph = new Graph();
  const { jaxpr, constants } = tracing(() => {
    const { jaxpr, consts } = makeJaxpr(apply)(inputShapes.map((shape) => np.zeros(shape))).jaxpr;
    const constants = consts.map((value) =>
      graph.constant((value as Value).dataSync() as Float32Array, value.shape),
    );
    return { jaxpr, constants };
  });
  const inputs = inputShapes.map((shape) => graph.input(shape));
  const outputs = lowerJaxpr(
    graph,
    jaxpr,
    [...constants, ...inputs].map((node) => viewOf(node)),
  );
  return encodeOnnx(
    graph,
    inputs,
    outputs.map((view) => materialise(graph, view)),
    carried,
  );
}
