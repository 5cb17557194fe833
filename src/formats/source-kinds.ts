import { liveLinkFace } from "./faces/live-link-face.js";
import { isJson } from "./json.js";
import { isManifest } from "./manifest.js";
import { annotationKindsOf } from "./read-annotations.js";
import { trackerOf } from "./read-signals.js";
import type { TextFile } from "./text.js";

/** Names a file that a user brings, and that no command writes as its result. */
export function sourceKindOf(file: TextFile): string | undefined {
  if (annotationKindsOf(file).includes("words")) return "a transcript";
  if (isJson(file)) return "a face tracker's export";
  if (isManifest(file)) return "a manifest";
  const tracker = trackerOf(file);
  return tracker && tracker !== liveLinkFace ? "a face tracker's export" : undefined;
}
