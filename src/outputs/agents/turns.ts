import type { AgentState } from "../../core/channels.js";
import type { Listener } from "../../live/api.js";
import { type Attachment, checkListener, closeWith, together } from "../attach.js";

/** What a voice agent's adapter needs of a listener. */
export type InputSink = Pick<Listener, "on" | "state" | "setState" | "see" | "read">;

/** The `on` and `off` of an event emitter, as far as one event goes. */
export interface Emits<Name, Arguments extends unknown[] = []> {
  on(name: Name, handler: (...values: Arguments) => void): unknown;
  off(name: Name, handler: (...values: Arguments) => void): unknown;
}

export function subscribe<const Name, Arguments extends unknown[]>(
  emitter: NoInfer<Emits<Name, Arguments>>,
  name: Name,
  handler: (...values: Arguments) => void,
): () => void {
  emitter.on(name, handler);
  return () => emitter.off(name, handler);
}

/** Turns what a voice agent reports into the listener's state. */
export class Turns {
  #isUserSpeaking: boolean | undefined;

  constructor(private readonly listener: InputSink) {
    checkListener(listener);
  }

  /** When the user interrupts, the agent keeps the mouth until its sound has really stopped. */
  userSpeaks(isSpeaking: boolean): void {
    this.#isUserSpeaking = isSpeaking;
    if (isSpeaking && this.listener.state !== "speaking") this.listener.setState("listening");
  }

  /** The next sentence is often prepared while the last one is still spoken. */
  think(): void {
    if (this.listener.state !== "speaking" && !this.#isUserSpeaking) this.listener.setState("thinking");
  }

  leave(state: AgentState): void {
    if (this.listener.state === state) this.listener.setState("listening");
  }

  hangUp(): void {
    this.#isUserSpeaking = undefined;
    this.listener.setState("idle");
  }

  /** Ties the subscriptions to the listener's life. */
  attach(...stops: (() => void)[]): Attachment {
    // The agent's own speech detector is late and knows no pitch, so it serves only while no audio comes.
    const stopFallback = this.listener.on("tick", ({ partner }) => {
      if (this.#isUserSpeaking === undefined || Number.isFinite(partner.loudnessDb)) return;
      this.listener.see({ speaking: Number(this.#isUserSpeaking) });
    });
    return closeWith(this.listener, (isListenerOpen) => {
      together(stopFallback, ...stops)();
      if (!isListenerOpen) return;
      this.leave("speaking");
      this.leave("thinking");
    });
  }
}
