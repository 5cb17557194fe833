import { parseHTML } from "linkedom";
import { expect, test } from "vitest";
import { figure, page, section } from "../../src/research/report/page.js";
import { histogramPlot, intervalPlot, linePlot, timelinePlot } from "../../src/research/report/plots.js";
import { htmlTable, terminalTable } from "../../src/research/report/table.js";

test("users' text stays text in every part of a page", () => {
  const name = `"><b id="x">é & co</b>`;
  const line = { name, x: [0, 1, 2], y: [1, Number.NaN, 3] };
  const plots = [
    linePlot([line, line], { x: name, y: name }),
    timelinePlot([{ name, spans: [{ start: 1, end: 2 }] }], { seconds: 5 }),
    histogramPlot([1, 2, 2, 3], { x: name }),
    intervalPlot([{ name, value: 1, low: null, high: null }], { reference: 0 }),
  ];
  const table = htmlTable({ header: [name], rows: [[name]] });
  const { document } = parseHTML(page({ title: name }, section(name, table, figure(plots, name))));
  expect(document.querySelector("b")).toBeNull();
  expect(document.querySelector("td").textContent).toBe(name);
  expect(document.querySelectorAll("svg")).toHaveLength(4);
  for (const svg of document.querySelectorAll("svg")) expect(svg.textContent).toContain(name);
});

test("a terminal table aligns numbers to the right and shows what is missing", () => {
  const rows = [
    ["mirror\n", { value: 0.61234, low: 0.5, high: 0.7 }, 12],
    ["still", Number.NaN, 1234.5],
  ];
  expect(terminalTable({ header: ["system", "auc", "n"], rows }).split("\n")).toEqual([
    "system                    auc     n",
    "───────  ────────────────────  ────",
    "mirror   0.612 [0.500, 0.700]    12",
    "still                       –  1235",
  ]);
});

test("a name too long for the margin is shortened in its middle, and kept whole as a tooltip", () => {
  const name = `relationship</title><b>&amp;${"x".repeat(60)}:sexM ***`;
  const plots = [
    intervalPlot([name, "short"].map((name) => ({ name, value: 1, low: 0, high: 2 }))),
    timelinePlot(
      [name, "short"].map((name) => ({ name, spans: [] })),
      { seconds: 5 },
    ),
  ];
  for (const { markup } of plots) {
    const { document } = parseHTML(markup);
    const [long, short, ...others] = document.querySelectorAll('[aria-label="y-axis tick label"] text');
    const title = long.querySelector("title");
    title.remove();
    expect(title.textContent).toBe(name);
    expect(long.textContent).toMatch(/^relationship.*….*sexM \*\*\*$/);
    expect([short.textContent, others]).toEqual(["short", []]);
    expect(markup).not.toContain("<b>");
  }
});
