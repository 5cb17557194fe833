import { createNanoEvents } from "nanoevents";
import { AGENT_STATES, type AgentState } from "../core/channels.js";
import { NodlingError, oneOf } from "../core/errors.js";
import type { Frame } from "../core/frame.js";
import type { ListeningModel } from "../models/model.js";
import { runSteps, type Steps } from "../nn/steps.js";
import { checkAudio } from "../perception/voice/audio.js";
import type { VoiceModel } from "../perception/voice/silero.js";
import type {
  Gains,
  GestureLabel,
  HearOptions,
  Listener,
  ListenerEvents,
  ListenerSettings,
  PresetName,
  ReadOptions,
  Seen,
  Timed,
} from "./api.js";
import {
  checkedCaptureTime,
  checkedClock,
  checkedGains,
  checkedLabel,
  checkedNumber,
  checkedSample,
  crawlWatcher,
} from "./checks.js";
import { Conversation } from "./conversation.js";

type Handlers = { [Name in keyof ListenerEvents]: (event: ListenerEvents[Name]) => void };

/** The public face of a conversation: it checks each call, and tells subscribers what happened. */
export class LiveListener implements Listener {
  readonly #events = createNanoEvents<Handlers>();
  /** Handlers run after an update is complete, so that one which throws or calls back spoils nothing. */
  readonly #announcements: (() => void)[] = [];
  readonly #settings: Required<ListenerSettings>;
  readonly #watchClock = crawlWatcher();
  readonly #firstState: AgentState;
  #conversation: Conversation | undefined;
  #nowMs: number | undefined;

  constructor(
    private readonly model: ListeningModel,
    private readonly voiceModel: VoiceModel | undefined,
    { preset = "attentive", seed = 0, gains, state = "listening", sombre = false }: ListenerSettings = {},
  ) {
    if (!Number.isSafeInteger(seed))
      throw new NodlingError("usage", `The seed must be a whole number, not ${seed}.`);
    this.#firstState = oneOf(state, AGENT_STATES, "state");
    this.#settings = { preset, seed, gains: checkedGains(gains), state, sombre };
    this.#conversation = this.#begin();
  }

  get state(): AgentState {
    return this.#settings.state;
  }

  hear(pcm: Float32Array | Int16Array, options: HearOptions): void {
    runSteps(this.hearSteps(pcm, options));
  }

  /** `hear`, for a host that runs the networks of many listeners together. */
  hearSteps(pcm: Float32Array | Int16Array, options: HearOptions): Steps<void> {
    checkAudio(pcm, options?.sampleRate);
    return this.#open().hear(pcm, options.sampleRate, checkedCaptureTime(options.time, this.#nowMs, "hear"));
  }

  see(seen: Seen | null, { time }: Timed = {}): void {
    this.#open().see(checkedSample(seen), checkedCaptureTime(time, this.#nowMs, "see"));
  }

  read(text: string, { final = true, time }: ReadOptions = {}): void {
    if (typeof text !== "string")
      throw new NodlingError("bad-input", "The text must be a string.", { place: "read" });
    this.#open().read(text, final, checkedCaptureTime(time, this.#nowMs, "read"));
  }

  setState(state: AgentState, { time }: Timed = {}): void {
    this.#open().setState(
      oneOf(state, AGENT_STATES, "state"),
      checkedCaptureTime(time, this.#nowMs, "setState"),
    );
    this.#noteState(state);
  }

  setPreset(preset: PresetName): void {
    this.#open().setPreset(preset);
    this.#settings.preset = preset;
  }

  setGains(gains: Partial<Gains>): void {
    const checked = checkedGains(gains);
    this.#open().setGains(checked);
    Object.assign(this.#settings.gains, checked);
  }

  setSombre(sombre: boolean): void {
    this.#open().setSombre(sombre);
    this.#settings.sombre = sombre;
  }

  trigger(label: GestureLabel, { intensity }: { intensity?: number } = {}): void {
    if (intensity !== undefined) checkedNumber(intensity, 0, 1, "The intensity");
    this.#open().trigger(checkedLabel(label), intensity);
  }

  suppress(label: GestureLabel, durationMs = Number.POSITIVE_INFINITY): () => void {
    const seconds = checkedNumber(durationMs, 0, Number.POSITIVE_INFINITY, "The duration") / 1000;
    return this.#open().suppress(checkedLabel(label), seconds);
  }

  on<Name extends keyof ListenerEvents>(
    name: Name,
    handler: (event: ListenerEvents[Name]) => void,
  ): () => void {
    oneOf(name, ["gesture", "tick", "state", "frame", "close"], "event");
    return this.#events.on(name, handler as Handlers[Name]);
  }

  update(timeMs: number): Frame {
    this.#watchClock(timeMs);
    return runSteps(this.updateSteps(timeMs));
  }

  /** `update`, for a host that runs the networks of many listeners together. */
  *updateSteps(timeMs: number): Steps<Frame> {
    const conversation = this.#open();
    this.#nowMs = checkedClock(timeMs, this.#nowMs);
    const frame = yield* conversation.update(this.#nowMs / 1000);
    for (const announce of this.#announcements.splice(0)) announce();
    this.#events.emit("frame", frame);
    return frame;
  }

  reset(): void {
    this.#open();
    this.#nowMs = undefined;
    this.#conversation = this.#begin();
    this.#noteState(this.#firstState);
  }

  close(): void {
    if (!this.#conversation) return;
    this.#conversation = undefined;
    this.#events.emit("close", undefined);
    this.#events.events = {};
  }

  #noteState(state: AgentState): void {
    if (state === this.#settings.state) return;
    this.#settings.state = state;
    this.#events.emit("state", state);
  }

  #begin(): Conversation {
    return new Conversation({
      ...this.#settings,
      state: this.#firstState,
      model: this.model,
      voiceModel: this.voiceModel,
      onGesture: (gesture) => this.#announcements.push(() => this.#events.emit("gesture", gesture)),
      onTick: (tick) => {
        if (!this.#events.events.tick?.length) return;
        const kept = { ...tick, partner: { ...tick.partner } };
        this.#announcements.push(() => this.#events.emit("tick", kept));
      },
    });
  }

  #open(): Conversation {
    if (this.#conversation) return this.#conversation;
    throw new NodlingError("usage", "This listener is closed.", { remedy: "Create a new one." });
  }
}
