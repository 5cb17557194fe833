// The operations that networks are written in. jax-js consumes its arguments; these only borrow them,
// which is safe because networks are always traced: a traced value owns no memory, and `tracing` frees the rest.
// Every operation here has a gradient and a lowering to ONNX.
import { jit, lax, nn, numpy as np, valueAndGrad } from "@jax-js/jax";
import { sizeOf, type Tensor } from "./tensor.js";
import { freedAfterTracing } from "./tracing.js";

/** A tensor inside a traced function. Read its `shape`; compute only with the functions here. */
export interface Value {
  readonly shape: number[];
}
/** @internal Left out of the published types, since those of jax-js need a newer `lib` than users may have. */
export interface Value extends np.Array {}

export type Values = Record<string, Value>;

type Operand = Value | number;

function borrow(operand: Operand): Operand {
  return typeof operand === "number" ? operand : operand.ref;
}

function unary(operation: (x: Value) => Value): (x: Value) => Value {
  return (x) => operation(x.ref);
}

/** Shapes broadcast as in NumPy. */
function binary(operation: (a: Operand, b: Operand) => Value): (a: Operand, b: Operand) => Value {
  return (a, b) => operation(borrow(a), borrow(b));
}

/** While differentiating, the values that have no slope. jax-js gives each a real array of zeros for one. */
let slopeless: Value[] | undefined;

function withoutSlope(value: Value): Value {
  slopeless?.push(value);
  return value;
}

export const add = binary(np.add);
export const sub = binary(np.subtract);
export const mul = binary(np.multiply);
export const div = binary(np.divide);
export const maximum = binary(np.maximum);
export const minimum = binary(np.minimum);
/** 1 where `a < b`, and 0 elsewhere. */
export const less = binary((a, b) => withoutSlope(np.less(a, b).astype(np.float32)));
export const neg = unary(np.negative);
export const exp = unary(np.exp);
export const log = unary(np.log);
export const sqrt = unary(np.sqrt);
export const stopGradient = unary((x) => withoutSlope(lax.stopGradient(x)));

export function square(x: Value): Value {
  return mul(x, x);
}

export function abs(x: Value): Value {
  return mul(x, sub(1, mul(less(x, 0), 2)));
}

export function zeros(shape: number[]): Value {
  return freedAfterTracing(np.zeros(shape));
}

/** Fixed numbers, which are not trained. */
export function constant({ shape, data }: Tensor): Value {
  return freedAfterTracing(np.array(data as Float32Array<ArrayBuffer>, { shape }));
}

/** `[…, k]` by `[k, n]`, or batched: `[batch, m, k]` by `[batch, k, n]`. */
export function matmul(a: Value, b: Value): Value {
  if (a.ndim <= 2 || b.ndim > 2) return np.matmul(a.ref, b.ref);
  return reshape(matmul(reshape(a, [-1, b.shape[0]]), b), [...a.shape.slice(0, -1), b.shape[1]]);
}

/** Over everything, unless an axis is given. A negative axis counts from the end. */
export function sum(x: Value, axis?: number | number[], keepAxis = false): Value {
  return np.sum(x.ref, axis, { keepdims: keepAxis });
}

export function mean(x: Value, axis?: number | number[], keepAxis = false): Value {
  const total = sum(x, axis, keepAxis);
  return mul(total, sizeOf(total.shape) / sizeOf(x.shape));
}

/** One length may be -1. */
export function reshape(x: Value, shape: number[]): Value {
  return np.reshape(x.ref, shape);
}

export function transpose(x: Value, order?: number[]): Value {
  return np.transpose(x.ref, order);
}

export function concat(parts: Value[], axis = -1): Value {
  return np.concatenate(
    parts.map((part) => part.ref),
    axis,
  );
}

/** Into that many equal parts, or into parts of the given lengths. */
export function split(x: Value, parts: number | number[], axis = -1): Value[] {
  if (typeof parts === "number") return np.split(x.ref, parts, axis);
  let edge = 0;
  const edges = parts.slice(0, -1).map((length) => (edge += length));
  return np.split(x.ref, edges, axis);
}

export function slice(x: Value, from: number, to: number, axis = -1): Value {
  const sliced = (axis + x.ndim) % x.ndim;
  return x.ref.slice(...x.shape.map((_, at): [number, number] | [] => (at === sliced ? [from, to] : [])));
}

/** Joins values of one shape along a new axis, counted from the front. */
export function stack(parts: Value[], axis = 0): Value {
  return concat(
    parts.map((part) => reshape(part, part.shape.toSpliced(axis, 0, 1))),
    axis,
  );
}

/** The reverse of `stack`. For a sequence, its gradient is far cheaper than that of a slice per step. */
export function unstack(x: Value, axis = 0): Value[] {
  return split(x, x.shape[axis], axis).map((part) => reshape(part, x.shape.toSpliced(axis, 1)));
}

/** Over the last axis. */
export const softmax = unary(nn.softmax);
const logSoftmax = unary(nn.logSoftmax);

/** The value of `loss`, and its gradient for each of `parameters`. */
export function withGradients(loss: (parameters: Value[]) => Value, parameters: Value[]): [Value, Value[]] {
  const freeingLoss = (values: Value[]): Value => {
    const result = loss(values).ref;
    for (const value of slopeless ?? []) value.dispose();
    return result;
  };
  slopeless = [];
  try {
    return valueAndGrad(freeingLoss)(parameters.map((parameter) => parameter.ref));
  } finally {
    slopeless = undefined;
  }
}

/**
 * jax-js's own gradients of these overflow far from zero, and it has no custom rules, so the slope is
 * attached to a term that is zero. The call keeps `onnxName`, by which the lowering picks one operator.
 */
function activation(
  onnxName: string,
  apply: (x: Value) => Value,
  slope: (y: Value, x: Value) => Value,
): (x: Value) => Value {
  const named = jit(Object.defineProperty((x: Value) => apply(x), "name", { value: `onnx:${onnxName}` }));
  return (x) => {
    if (!slopeless) return named(x.ref);
    const fixed = stopGradient(x);
    const y = named(fixed.ref);
    return add(y, mul(sub(x, fixed), slope(y, fixed)));
  };
}

export const relu = activation("Relu", nn.relu, (y) => less(0, y));
export const sigmoid = activation("Sigmoid", nn.sigmoid, (y) => mul(y, sub(1, y)));
export const tanh = activation(
  "Tanh",
  (x) => sub(div(2, add(exp(mul(x, -2)), 1)), 1),
  (y) => sub(1, square(y)),
);
export const softplus = activation(
  "Softplus",
  (x) => add(maximum(x, 0), log(add(exp(neg(abs(x))), 1))),
  (_, x) => sigmoid(x),
);

/** Element by element, for targets from 0 to 1. */
export function binaryCrossEntropy(logits: Value, targets: Value): Value {
  return sub(softplus(logits), mul(logits, targets));
}

/** For each row, with one-hot or soft targets on the last axis. */
export function crossEntropy(logits: Value, targets: Value): Value {
  return neg(sum(mul(logSoftmax(logits), targets), -1));
}

/** Scales the last axis to length 1. */
export function l2Normalise(x: Value): Value {
  return mul(x, div(1, sqrt(add(sum(square(x), -1, true), 1e-12))));
}
