import { NodlingError } from "../core/errors.js";
import { BASELINES } from "../models/baselines/index.js";
import type { ListeningModel } from "../models/model.js";
import { openModel } from "../models/open.js";
import { decodeModel, type ModelFiles } from "../nn/model-files.js";
import type { StoredModel } from "../nn/stored-model.js";
import type { VoiceModel } from "../perception/voice/silero.js";
import type { ListenerSettings } from "./api.js";
import { checkOptions } from "./checks.js";
import { LiveListener } from "./listener.js";

/**
 * `"default"`, a baseline's name, a model's folder (a path in Node, an address in a browser), the bytes of its
 * two files, or the result of `loadModel`.
 */
export type ModelSource = string | URL | ModelFiles | ListeningModel;

/** The baselines that need no training. */
export const BASELINE_NAMES: readonly string[] = Object.keys(BASELINES);

export interface ListenerOptions extends ListenerSettings {
  model?: ModelSource;
}

const OPTION_NAMES = [
  "model",
  "preset",
  "seed",
  "gains",
  "state",
  "sombre",
] satisfies (keyof ListenerOptions)[];

/** How Node or a browser reaches files. */
export interface Platform {
  readDefaultModel(): Promise<StoredModel>;
  readModel(folder: string | URL): Promise<StoredModel>;
  loadVoiceModel(): Promise<VoiceModel>;
}

export interface Loaders {
  loadModel(source?: ModelSource): Promise<ListeningModel>;
  openStoredModel(stored: StoredModel): Promise<ListeningModel>;
  createListener(options?: ListenerOptions): Promise<LiveListener>;
}

export function loadersFor(platform: Platform): Loaders {
  const openStoredModel = (stored: StoredModel): Promise<ListeningModel> => openModel(stored, loadDefault);
  const loadDefault = shared(async () => openStoredModel(await platform.readDefaultModel()));
  const loadVoiceModel = shared(platform.loadVoiceModel);

  async function loadModel(source: ModelSource = "default"): Promise<ListeningModel> {
    if (source === "default") return loadDefault();
    if (typeof source === "string" && Object.hasOwn(BASELINES, source)) return BASELINES[source]();
    if (typeof source === "string" || source instanceof URL)
      return openStoredModel(await platform.readModel(source));
    if (source?.constructor === Object && "weights" in source)
      return openStoredModel(decodeModel(source, "The model"));
    if (typeof (source as ListeningModel)?.start === "function") return source as ListeningModel;
    throw new NodlingError("usage", "This is not a model.", {
      remedy: "Give a model's folder, or a baseline's name.",
    });
  }

  async function createListener(options: ListenerOptions = {}): Promise<LiveListener> {
    checkOptions(options, OPTION_NAMES);
    const { model: source, ...settings } = options;
    const [model, voiceModel] = await Promise.all([loadModel(source), loadVoiceModel()]);
    return new LiveListener(model, voiceModel, settings);
  }

  return { loadModel, openStoredModel, createListener };
}

/** Loads once for all listeners, but tries again after a failure. */
function shared<Loaded>(load: () => Promise<Loaded>): () => Promise<Loaded> {
  let loading: Promise<Loaded> | undefined;
  return () => {
    loading ??= load().catch((error) => {
      loading = undefined;
      throw error;
    });
    return loading;
  };
}
