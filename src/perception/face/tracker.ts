import { LANDMARK_CHANNELS, LANDMARK_COUNT } from "../../core/channels.js";
import { NodlingError, oneOf } from "../../core/errors.js";
import { clamp } from "../../core/math.js";
import type { Sample } from "../../core/signals.js";
import { CutWatcher } from "./cuts.js";
import { FaceFollower, PATIENCE_SECONDS } from "./follower.js";
import { type Image, SIDES, type Side, viewOf } from "./image.js";
import { measure } from "./measures.js";
import type { FaceNetworks } from "./networks.js";
import { Person, READ_CHANNELS } from "./person.js";

/** What a tracked face has. Every other channel is absent. */
export const TRACKED_CHANNELS: readonly string[] = [...READ_CHANNELS, ...LANDMARK_CHANNELS];

/** The mesh's point for each of the 68 landmarks. */
// biome-ignore format: jaw line, brows, nose, eyes, lips
const LANDMARK_POINTS = [
  127, 234, 93, 132, 58, 136, 150, 176, 152, 400, 379, 365, 288, 361, 323, 454, 356,
  70, 63, 105, 66, 107, 336, 296, 334, 293, 300,
  168, 197, 5, 4, 98, 97, 2, 326, 327,
  33, 160, 158, 133, 153, 144, 362, 385, 387, 263, 373, 380,
  61, 39, 37, 0, 267, 269, 291, 405, 314, 17, 84, 181, 78, 82, 13, 312, 308, 317, 14, 87,
];

/** A frame after a gap stands for no longer than this in what is learned. */
const LONGEST_FRAME_SECONDS = 0.2;

export interface FaceTrackerOptions {
  /** The half of a side-by-side picture to look in. */
  side?: Side;
}

/** Follows one face through the frames of a video or a camera. It keeps no picture. */
export class FaceTracker {
  readonly #side?: Side;
  #follower: FaceFollower;
  #person = new Person();
  #lastSeconds = -Infinity;
  readonly #cuts = new CutWatcher();

  constructor(networks: FaceNetworks, { side }: FaceTrackerOptions = {}) {
    this.#side = side && oneOf(side, SIDES, "side");
    this.#follower = new FaceFollower(networks);
  }

  /** The most other faces that have been in view at once. The first found is followed, or the largest of several. */
  get otherFaceCount(): number {
    return this.#follower.mostOthers;
  }

  /** The `TRACKED_CHANNELS` of the next frame, or null if it has no face. Await each call before the next. */
  async track(image: Image, seconds: number): Promise<Sample | null> {
    if (!Number.isFinite(seconds)) {
      throw new NodlingError("usage", "A frame needs its time.", { remedy: "Call track(image, seconds)." });
    }
    const view = viewOf(image, this.#side);
    const mesh = await this.#follower.follow(view, seconds);
    if (!mesh) return null;
    // After a long absence, or a cut as in a call's speaker view, it may be someone else.
    if (this.#cuts.seesCut(view, seconds) || seconds - this.#lastSeconds > PATIENCE_SECONDS)
      this.#person = new Person();
    const lasted = clamp(seconds - this.#lastSeconds, 0, LONGEST_FRAME_SECONDS);
    this.#lastSeconds = seconds;
    const sample: Record<string, number> = this.#person.read(measure(mesh), view, lasted);
    LANDMARK_POINTS.forEach((point, landmark) => {
      sample[LANDMARK_CHANNELS[landmark]] = view.left + mesh[3 * point];
      sample[LANDMARK_CHANNELS[LANDMARK_COUNT + landmark]] = mesh[3 * point + 1];
    });
    return sample;
  }

  /** Forgets the person, for when someone else sits down. */
  reset(): void {
    this.#follower = new FaceFollower(this.#follower.networks);
    this.#person = new Person();
    this.#lastSeconds = -Infinity;
  }
}
