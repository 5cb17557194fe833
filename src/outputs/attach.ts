import type { AgentState } from "../core/channels.js";
import { NodlingError } from "../core/errors.js";
import type { Frame } from "../core/frame.js";
import type { Gesture, Listener } from "../live/api.js";

/** What an output needs of a listener. */
export type FrameSource = Pick<Listener, "on" | "state">;

export interface Attachment {
  /** Stops, and gives back whatever was taken over. Closing the listener does the same. */
  close(): void;
}

export function checkListener(listener: Pick<Listener, "on">): void {
  if (typeof listener?.on === "function") return;
  throw new NodlingError("usage", "The first argument is not a listener.", {
    remedy: "Give the result of: await createListener()",
  });
}

/** Runs `release` once: on `close`, or when the listener closes. */
export function closeWith(
  listener: Pick<Listener, "on">,
  release: (isListenerOpen: boolean) => void,
): Attachment {
  checkListener(listener);
  let isClosed = false;
  const close = (isListenerOpen: boolean): void => {
    if (isClosed) return;
    isClosed = true;
    stopWatching();
    release(isListenerOpen);
  };
  const stopWatching = listener.on("close", () => close(false));
  return { close: () => close(true) };
}

export interface Output {
  show(frame: Frame, state: AgentState): void;
  release(): void;
}

export function attachOutput(listener: FrameSource, output: Output): Attachment {
  checkListener(listener);
  const stop = listener.on("frame", (frame) => output.show(frame, listener.state));
  return closeWith(listener, () => {
    stop();
    output.release();
  });
}

/** One function that ends all the subscriptions. */
export function together(...stops: (() => void)[]): () => void {
  return () => {
    for (const stop of stops) stop();
  };
}

/**
 * Calls `play` for each gesture that can still start on time, with the milliseconds that are left for that.
 * After a stall, one update announces old gestures too. Its last tick tells the time on the host's own clock.
 */
export function onTimelyGesture(
  listener: Pick<Listener, "on">,
  play: (gesture: Gesture, leftMs: number) => void,
): () => void {
  const announced: Gesture[] = [];
  let tickMs = Number.NEGATIVE_INFINITY;
  return together(
    listener.on("gesture", (gesture) => announced.push(gesture)),
    listener.on("tick", ({ time }) => {
      tickMs = time;
    }),
    listener.on("frame", () => {
      for (const gesture of announced.splice(0)) {
        const leftMs = gesture.expires - Math.max(tickMs, gesture.start);
        if (leftMs > 0) play(gesture, leftMs);
      }
    }),
  );
}
