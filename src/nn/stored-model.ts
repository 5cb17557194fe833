import type { Tensors } from "./tensor.js";

export interface TrainingCurve {
  stage: string;
  /** One loss per epoch. */
  training: number[];
  validation: number[];
}

/** Everything in a model folder. */
export interface StoredModel {
  kind: string;
  seed: number;
  /** Identifies the data that it was trained on. */
  dataHash: string;
  /** Whether any of that data was simulated. */
  simulated: boolean;
  /** The `personHash` of everyone used in training or validation, so that evaluation can leave them out. */
  people: string[];
  /** The `signalsHash` of their recordings, by which those are known after a change of names. */
  recordings?: string[];
  /** The kind's own settings, as JSON. The kind checks them when it opens the model. */
  config: unknown;
  curves: TrainingCurve[];
  tensors: Tensors;
}
