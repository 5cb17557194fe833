// Ways to see, inside a page, what one of the manual's programs did.

/** Keeps a listener going until something has happened, or a minute has passed. */
export async function until(listener, isDone) {
  const limitMs = performance.now() + 60_000;
  while (!isDone() && performance.now() < limitMs) {
    listener?.update(performance.now());
    await new Promise((resolve) => setTimeout(resolve, 30));
  }
  return Boolean(isDone());
}

function awaits(listener, name, fits) {
  let hasCome = false;
  listener.on(name, (event) => (hasCome ||= fits(event)));
  return until(listener, () => hasCome);
}

export const hears = (listener) =>
  awaits(listener, "tick", ({ partner }) => Number.isFinite(partner.loudnessDb));

/** Triggers a gesture, and waits for its effect, or else for its event. */
export function gestures(listener, label, hasEffect) {
  const done = hasEffect
    ? until(listener, hasEffect)
    : awaits(listener, "gesture", (made) => made.label === label);
  listener.trigger(label);
  return done;
}

export function isDrawn(root) {
  const canvas = root.querySelector("canvas");
  const pixels = () => canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data;
  return until(undefined, () => new Set(pixels()).size > 20);
}

export function logs(text, listener, cause) {
  const lines = [];
  console.log = (line) => lines.push(line);
  cause();
  return until(listener, () => lines.some((line) => line.includes(text)));
}
