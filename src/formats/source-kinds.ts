import { liveLinkFace } from "./faces/live-link-face.js";
import { isJson } from "./json.js";
import { isManifest } from "./manifest.js";
import { annotationKindsOf } from "./read-annotations.js";
import { trackerOf } from "./read-signals.js";
import type { TextFile } from "./text.js";

export type SourceKind =
  "a transcript" | "a table of events" | "a manifest" | "a face tracker's export" | "a Live Link Face export";

/** Names a file of a kind that users bring. */
export function sourceKindOf(file: TextFile): SourceKind | undefined {
  const [annotations] = annotationKindsOf(file);
  if (annotations) return annotations === "words" ? "a transcript" : "a table of events";
  if (isJson(file)) return "a face tracker's export";
  if (isManifest(file)) return "a manifest";
  const tracker = trackerOf(file);
  return tracker && (tracker === liveLinkFace ? "a Live Link Face export" : "a face tracker's export");
}
