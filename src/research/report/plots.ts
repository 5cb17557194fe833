import * as Plot from "@observablehq/plot";
import { parseHTML } from "linkedom";
import type { Span } from "../../core/events.js";
import type { Estimate } from "../../stats/bootstrap.js";
import { Html, html } from "./html.js";
import { PALETTE } from "./style.js";

const FULL_WIDTH = 960;
export const HALF_WIDTH = 470;

export interface PlotOptions {
  /** The axes' titles. */
  x?: string;
  y?: string;
  /** Pixels. */
  width?: number;
  height?: number;
}

export interface Series {
  name: string;
  x: ArrayLike<number>;
  /** NaN leaves a gap. */
  y: ArrayLike<number>;
  dashed?: boolean;
  dots?: boolean;
}

const colourOf = (index: number): string => PALETTE[index % PALETTE.length];

/** Any Observable Plot as static SVG, for what the functions below do not draw. */
export function drawPlot(options: Plot.PlotOptions): Html {
  const { document } = parseHTML("<html></html>");
  const width = options.width ?? FULL_WIDTH;
  return new Html(Plot.plot({ document, style: { fontSize: "12px" }, ...options, width }).outerHTML);
}

export function legend(names: readonly string[]): Html {
  const keys = names.map(
    (name, index) => html`<span><i style="background: ${colourOf(index)}"></i>${name}</span>`,
  );
  return html`<div class="legend">${keys}</div>`;
}

function withAxes({ x, y, width, height = 240 }: PlotOptions): Plot.PlotOptions {
  return {
    width,
    height,
    marginLeft: 52,
    marginTop: 26,
    marginBottom: 38,
    x: { label: x ?? null },
    y: { label: y ?? null, grid: true, nice: true },
  };
}

/** One labelled row per name, drawn by position so that names may repeat. */
export function withRows(names: readonly string[], { x, width, height }: PlotOptions): Plot.PlotOptions {
  return {
    width,
    height: height ?? 50 + 22 * names.length,
    marginLeft: Math.min(260, 20 + 7 * Math.max(0, ...names.map((name) => name.length))),
    marginTop: 8,
    marginBottom: 38,
    x: { label: x ?? null, grid: true, ticks: (width ?? FULL_WIDTH) / 110 },
    y: { label: null, domain: names.map((_, row) => row) },
    // The picture's edge would cut off the start of a long name. Only an explicit axis can shorten one.
    marks: [
      Plot.axisY({
        tickFormat: (row) => names[row],
        tickSize: 0,
        lineWidth: 20,
        textOverflow: "ellipsis-middle",
      }),
    ],
  };
}

export function linePlot(series: readonly Series[], options: PlotOptions = {}): Html {
  const marks = series.flatMap(({ x, y, dashed, dots }, index) => {
    const points = Array.from(x, (value, row) => [value, y[row]]);
    const colour = colourOf(index);
    return [
      Plot.line(points, { stroke: colour, strokeWidth: 1.5, strokeDasharray: dashed ? "4 3" : undefined }),
      dots ? Plot.dot(points, { fill: colour, r: 3 }) : null,
    ];
  });
  const names = series.map(({ name }) => name);
  return html`${series.length > 1 && legend(names)}${drawPlot({ ...withAxes(options), marks })}`;
}

/** Spans in seconds on one row per name, from zero to `seconds`. */
export function timelinePlot(
  rows: readonly { name: string; spans: readonly Span[] }[],
  options: PlotOptions & { seconds: number },
): Html {
  const layout = withRows(
    rows.map(({ name }) => name),
    { x: "seconds", ...options },
  );
  const onePixelSeconds = options.seconds / (options.width ?? FULL_WIDTH);
  const marks = rows.map(({ spans }, row) =>
    Plot.barX(spans, {
      x1: "start",
      x2: ({ start, end }: Span) => Math.max(end, start + onePixelSeconds),
      y: () => row,
      fill: colourOf(row),
    }),
  );
  return drawPlot({
    ...layout,
    x: { ...layout.x, domain: [0, options.seconds] },
    marks: [layout.marks, marks],
  });
}

export function histogramPlot(values: ArrayLike<number>, options: PlotOptions = {}): Html {
  const bars = Plot.rectY(Array.from(values), { ...Plot.binX({ y: "count" }), fill: colourOf(0) });
  return drawPlot({ ...withAxes({ y: "count", ...options }), marks: [bars, Plot.ruleY([0])] });
}

/** A point with its interval on one row per name. `reference` draws a line, such as at chance. */
export function intervalPlot(
  rows: readonly (Estimate & { name: string })[],
  options: PlotOptions & { reference?: number } = {},
): Html {
  const layout = withRows(
    rows.map(({ name }) => name),
    options,
  );
  const y = (_: unknown, row: number): number => row;
  const reference = options.reference === undefined ? [] : [options.reference];
  const marks = [
    layout.marks,
    Plot.ruleX(reference, { stroke: "#59616e", strokeDasharray: "4 3" }),
    Plot.ruleY(rows, { y, x1: "low", x2: "high", stroke: colourOf(0), strokeWidth: 2 }),
    Plot.dot(rows, { y, x: "value", fill: colourOf(0), r: 4 }),
  ];
  return drawPlot({ ...layout, x: { ...layout.x, nice: true }, y: { ...layout.y, type: "point" }, marks });
}
