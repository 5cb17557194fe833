import { escapeUTF8 } from "entities/escape";
import type { Span } from "../../core/events.js";
import { quoted, type TextFile, wholeText } from "../text.js";
import { checkSpan, spreadUntimed } from "../times.js";
import { parseXml, type XmlElement } from "../xml.js";
import { type Annotation, speakerInName, type Tier } from "./tiers.js";

const UNTIMED: Span = { start: Number.NaN, end: Number.NaN };
/** ELAN keeps the properties that it does not know, so this survives a round of corrections. */
const CLOCK_PROPERTY = "nodling-clock";
const DETECTOR = "nodling detector";

export function isElan({ head }: TextFile): boolean {
  return /^\s*</.test(head) && head.includes("<ANNOTATION_DOCUMENT");
}

function named(parent: XmlElement, name: string): XmlElement[] {
  return parent.children.filter((child) => child.name === name);
}

/** ELAN counts from a medium's offset, and we from its start. Media whose offsets differ have no common start. */
function commonOriginMs(media: readonly XmlElement[]): number {
  const [origin = 0, ...others] = media.map(({ attributes }) => Number(attributes.TIME_ORIGIN ?? 0));
  return others.every((other) => other === origin) ? origin : 0;
}

export async function readElan(file: TextFile): Promise<Tier[]> {
  const root = parseXml(file.name, (await wholeText(file)).trimStart());
  const header = (name: string): XmlElement[] => named(root, "HEADER").flatMap((part) => named(part, name));
  const isOnRecordingClock = header("PROPERTY").some(({ attributes }) => attributes.NAME === CLOCK_PROPERTY);
  const originMs = isOnRecordingClock ? 0 : commonOriginMs(header("MEDIA_DESCRIPTOR"));
  const slots = named(root, "TIME_ORDER").flatMap(({ children }) => children);
  const times = new Map(
    slots.map(({ attributes }) => [
      attributes.TIME_SLOT_ID,
      (originMs + Number(attributes.TIME_VALUE)) / 1000,
    ]),
  );
  const tiers = named(root, "TIER").map((tier) => {
    const { TIER_ID: name = "", PARTICIPANT, PARENT_REF: parent, ANNOTATOR } = tier.attributes;
    const entries = named(tier, "ANNOTATION")
      .flatMap(({ children }) => children)
      .map(({ attributes, children }, index): Entry => {
        const at = { place: `${file.name}, tier ${quoted(name)}, annotation ${index + 1}` };
        return { links: attributes, annotation: { ...UNTIMED, text: children[0]?.text.trim() ?? "", at } };
      });
    return {
      name,
      parent,
      speaker: PARTICIPANT?.trim() || speakerInName(parent ?? name),
      isDetected: ANNOTATOR === DETECTOR,
      entries,
    };
  });

  // A tier takes times from its parent, which may come later in the file.
  const dependents = Map.groupBy(tiers, ({ parent }) => parent);
  const parentsFirst = new Set(tiers.filter(({ parent }) => parent === undefined));
  for (const { name } of parentsFirst) for (const tier of dependents.get(name) ?? []) parentsFirst.add(tier);
  const byId = new Map<string, Span>();
  for (const { entries } of parentsFirst.union(new Set(tiers))) {
    for (const [parent, family] of Map.groupBy(entries, ({ links }) => links.ANNOTATION_REF)) {
      if (parent) spreadUntimed(annotationsOf(inLinkedOrder(family)), byId.get(parent) ?? UNTIMED);
      else timeBySlots(family, times);
    }
    for (const { links, annotation } of entries) {
      checkSpan(annotation.start, annotation.end, annotation.at);
      byId.set(links.ANNOTATION_ID, annotation);
    }
  }
  return tiers.map(({ parent, entries, ...tier }) => ({
    ...tier,
    isDependent: parent !== undefined,
    isOnRecordingClock,
    annotations: annotationsOf(entries),
  }));
}

/** An annotation, with the attributes that tie it to time slots or to other annotations. */
interface Entry {
  links: XmlElement["attributes"];
  annotation: Annotation;
}

function annotationsOf(entries: readonly Entry[]): Annotation[] {
  return entries.map(({ annotation }) => annotation);
}

/** Each of a parent's subdivisions names the one before it. Where that makes no chain, the file's order stands. */
function inLinkedOrder(family: readonly Entry[]): readonly Entry[] {
  const after = new Map(family.map((entry) => [entry.links.PREVIOUS_ANNOTATION ?? "", entry]));
  const chain = new Set<Entry>();
  for (let next = after.get(""); next && !chain.has(next); next = after.get(next.links.ANNOTATION_ID))
    chain.add(next);
  return chain.size === family.length ? [...chain] : family;
}

/** As in ELAN, unaligned slots are spaced evenly between timed ones, and then count as timed in the tiers below. */
function timeBySlots(entries: readonly Entry[], times: Map<string, number>): void {
  const timeOf = (slot: string): number => times.get(slot) ?? Number.NaN;
  const after = new Map(entries.map(({ links }) => [links.TIME_SLOT_REF1, links.TIME_SLOT_REF2]));
  for (const [first, second] of after) {
    const start = timeOf(first);
    if (Number.isNaN(start)) continue;
    const unaligned: string[] = [];
    let last = second;
    // Each link is followed once, so a loop ends.
    for (let next = after.get(last); next && Number.isNaN(timeOf(last)); next = after.get(last)) {
      after.delete(last);
      unaligned.push(last);
      last = next;
    }
    const step = (timeOf(last) - start) / (unaligned.length + 1);
    for (const [index, slot] of unaligned.entries()) times.set(slot, start + (index + 1) * step);
  }
  for (const { links, annotation } of entries) {
    annotation.start = timeOf(links.TIME_SLOT_REF1);
    annotation.end = timeOf(links.TIME_SLOT_REF2);
  }
  // Neighbours that share no slot have only the file's order to go by.
  spreadUntimed(annotationsOf(entries), UNTIMED);
}

export interface ElanTier {
  name: string;
  speaker: string;
  isDetected?: boolean;
  annotations: readonly (Span & { text: string })[];
}

/** An ELAN document. The annotations of one tier must not overlap. */
export function* elanDocument(tiers: readonly ElanTier[]): Generator<string> {
  // XML 1.0 cannot hold control characters, even escaped.
  const xml = (text: string): string => escapeUTF8(text.replace(/\p{Cc}/gu, " "));
  const times = tiers.flatMap(({ annotations }) =>
    annotations.flatMap(({ start, end }) => {
      // ELAN drops an annotation of no length.
      const startMs = Math.round(start * 1000);
      return [startMs, Math.max(startMs + 1, Math.round(end * 1000))];
    }),
  );
  yield `<?xml version="1.0" encoding="UTF-8"?>
<ANNOTATION_DOCUMENT AUTHOR="nodling" DATE="${new Date().toISOString()}" FORMAT="3.0" VERSION="3.0" xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance" xsi:noNamespaceSchemaLocation="http://www.mpi.nl/tools/elan/EAFv3.0.xsd">
  <HEADER MEDIA_FILE="" TIME_UNITS="milliseconds">
    <PROPERTY NAME="lastUsedAnnotationId">${times.length / 2}</PROPERTY>
    <PROPERTY NAME="${CLOCK_PROPERTY}">recording</PROPERTY>
  </HEADER>
  <TIME_ORDER>\n`;
  for (const [slot, ms] of [...times.entries()].sort((a, b) => a[1] - b[1])) {
    yield `    <TIME_SLOT TIME_SLOT_ID="ts${slot + 1}" TIME_VALUE="${ms}"/>\n`;
  }
  yield "  </TIME_ORDER>\n";
  let id = 0;
  for (const { name, speaker, isDetected, annotations } of tiers) {
    const annotator = isDetected ? ` ANNOTATOR="${DETECTOR}"` : "";
    yield `  <TIER TIER_ID="${xml(name)}" PARTICIPANT="${xml(speaker)}"${annotator} LINGUISTIC_TYPE_REF="default-lt">\n`;
    for (const { text } of annotations) {
      id++;
      yield `    <ANNOTATION><ALIGNABLE_ANNOTATION ANNOTATION_ID="a${id}" TIME_SLOT_REF1="ts${2 * id - 1}" TIME_SLOT_REF2="ts${2 * id}"><ANNOTATION_VALUE>${xml(text)}</ANNOTATION_VALUE></ALIGNABLE_ANNOTATION></ANNOTATION>\n`;
    }
    yield "  </TIER>\n";
  }
  yield `  <LINGUISTIC_TYPE LINGUISTIC_TYPE_ID="default-lt" TIME_ALIGNABLE="true" GRAPHIC_REFERENCES="false"/>
</ANNOTATION_DOCUMENT>\n`;
}
