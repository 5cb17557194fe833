import { NodlingError, oneOf } from "../core/errors.js";
import type { Listener } from "../live/api.js";
import { type Attachment, checkListener, closeWith } from "../outputs/attach.js";
import { drawFace, type FaceOptions } from "../outputs/face/draw.js";
import { FACE_STYLES } from "../outputs/face-style.js";

export type Animated = Pick<Listener, "on" | "update">;

export interface CanvasOptions extends FaceOptions {
  /** Set it to false if the page calls `update` itself. The canvas then shows each of those frames. */
  animate?: boolean;
}

/** A finer picture than this costs more than it shows. */
const MAX_PIXEL_RATIO = 2;

/** Calls `update` before each repaint, for a page that has no loop of its own. */
export function animate(listener: Animated): Attachment {
  let request = requestAnimationFrame(function step() {
    request = requestAnimationFrame(step);
    listener.update(performance.now());
  });
  return closeWith(listener, () => cancelAnimationFrame(request));
}

/** Gives a canvas as many pixels as it covers on screen. */
export function sharpenCanvas(canvas: HTMLCanvasElement): void {
  const { clientWidth, clientHeight } = canvas;
  const ratio = Math.min(devicePixelRatio, MAX_PIXEL_RATIO);
  const [width, height] = [Math.round(clientWidth * ratio), Math.round(clientHeight * ratio)];
  if (!width || !height || (Math.abs(width - canvas.width) < 2 && Math.abs(height - canvas.height) < 2))
    return;
  Object.assign(canvas, { width, height });
  // With no size from CSS a canvas is as large as its pixels, and would grow on every frame.
  if (canvas.clientWidth !== clientWidth) canvas.style.width = `${clientWidth}px`;
  if (Math.abs(canvas.clientHeight - clientHeight) > 1) canvas.style.height = `${clientHeight}px`;
}

/** Shows the listener as the built-in face, and keeps it moving. */
export function attachCanvas(
  listener: Animated,
  canvas: HTMLCanvasElement,
  options: CanvasOptions = {},
): Attachment {
  const pen = canvas?.getContext?.("2d");
  if (!pen) {
    throw new NodlingError("usage", "The face needs a <canvas> that is not used for WebGL.", {
      remedy: "Pass the element itself, once it is in the page.",
    });
  }
  const style = oneOf(options.style ?? "face", FACE_STYLES, "style");
  checkListener(listener);
  const stopDrawing = listener.on("frame", (frame) => {
    sharpenCanvas(canvas);
    drawFace(pen, frame, { ...options, style, width: canvas.width, height: canvas.height });
  });
  const loop = options.animate === false ? undefined : animate(listener);
  return closeWith(listener, () => {
    stopDrawing();
    loop?.close();
  });
}
