// Tells a cut from motion: a cut changes which colours a picture has, and motion mostly moves them about.
import type { View } from "./image.js";

const GRID = 16;
/** Of 255. Within the real clips the mean change in 0.2 s is at most 20, and between them at least 27. */
const CUT_LEVELS = 25;
/** A flash is over sooner. */
const LASTING_SECONDS = 0.25;

/** The red, green and blue of a grid of pixels, each sorted, so that nothing of the picture's layout is left. */
function coloursOf({ data, width, height, left, pixelBytes, rowBytes }: View): Uint8Array {
  const count = GRID * GRID;
  const colours = new Uint8Array(3 * count);
  for (let point = 0; point < count; point++) {
    const x = left + Math.floor((((point % GRID) + 0.5) * width) / GRID);
    const y = Math.floor(((Math.floor(point / GRID) + 0.5) * height) / GRID);
    for (let band = 0; band < 3; band++)
      colours[band * count + point] = data[y * rowBytes + x * pixelBytes + band];
  }
  for (let band = 0; band < 3; band++) colours.subarray(band * count, (band + 1) * count).sort();
  return colours;
}

export class CutWatcher {
  #colours: Uint8Array = new Uint8Array();
  #changedSeconds?: number;

  /** Takes each frame in turn. True once, when a sudden change has lasted. */
  seesCut(view: View, seconds: number): boolean {
    const colours = coloursOf(view);
    const change = this.#colours.reduce((total, level, at) => total + Math.abs(level - colours[at]), 0);
    const hasChanged = change > CUT_LEVELS * colours.length;
    this.#changedSeconds ??= seconds;
    if (hasChanged && seconds - this.#changedSeconds < LASTING_SECONDS) return false;
    this.#colours = colours;
    this.#changedSeconds = undefined;
    return hasChanged;
  }
}
