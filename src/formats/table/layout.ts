import Papa from "papaparse";
import { fold } from "../text.js";
import { type DecimalMark, decimalMarkOf } from "./numbers.js";

export interface Layout {
  delimiter: string;
  /** From 1, as a spreadsheet counts rows. */
  headerRow: number;
  header: string[];
  decimalMark: DecimalMark;
}

/** In the order that breaks ties: a decimal comma splits rows as evenly as the true delimiter does. */
const DELIMITERS = ["\t", ";", ",", "|", " "];
const ROWS_EXAMINED = 200;

/** Finds the delimiter and the header, below any title rows. Rows that hold `knownColumns` are preferred. */
export function layoutOf(head: string, knownColumns: readonly string[]): Layout {
  const known = new Set(knownColumns.map(fold));
  const present = DELIMITERS.filter((delimiter) => head.includes(delimiter));
  const readings = (present.length > 0 ? present : [","]).map((delimiter) =>
    readingWith(head, delimiter, known),
  );
  const { delimiter, rows, headerIndex } = readings.reduce((best, next) =>
    next.score > best.score ? next : best,
  );
  const header = rows[headerIndex] ?? [];
  return {
    delimiter,
    headerRow: headerIndex + 1,
    header: header.slice(0, extentOf(header)),
    decimalMark: decimalMarkOf(rows.slice(headerIndex + 1).flat(), delimiter),
  };
}

interface Reading {
  delimiter: string;
  rows: string[][];
  headerIndex: number;
  score: number;
}

function readingWith(head: string, delimiter: string, known: ReadonlySet<string>): Reading {
  const { data } = Papa.parse<string[]>(head, { delimiter, newline: "\n", preview: ROWS_EXAMINED });
  const rows = data.map((cells) => cells.map((cell) => cell.trim()));
  const filled = rows.filter((cells) => extentOf(cells) > 0 && !cells[0].startsWith("#"));
  const width = commonest(filled.map((cells) => cells.length));
  // Prose splits at spaces too, so they part only what nothing else does.
  const evenness = filled.filter((cells) => cells.length === width).length / filled.length;
  const shapeScore = width > 1 ? evenness * (delimiter === " " ? 0.4 : 0.9) : 0.2;

  const matches = rows.map((cells) =>
    delimiter === " " && cells.length !== width
      ? 0
      : cells.filter((cell) => known.has(foldName(cell))).length,
  );
  const most = Math.max(...matches);
  if (most > 1) {
    // iMotions names the columns in a comment too, above the header.
    const plain = matches.findIndex((count, row) => count === most && !rows[row][0].startsWith("#"));
    const headerIndex = plain >= 0 ? plain : matches.indexOf(most);
    return { delimiter, rows, headerIndex, score: most + shapeScore };
  }
  const extent = commonest(filled.map(extentOf));
  const header = filled.find((cells) => extentOf(cells) >= extent);
  return { delimiter, rows, headerIndex: header ? rows.indexOf(header) : 0, score: shapeScore };
}

/** Most cells are numbers, which need no folding to be told from names. */
function foldName(cell: string): string {
  return /^[\d-]/.test(cell) ? "" : fold(cell);
}

function extentOf(cells: readonly string[]): number {
  return cells.findLastIndex((cell) => cell !== "") + 1;
}

/** The largest, where several are as common. */
function commonest(values: readonly number[]): number {
  const count = (value: number): number => values.filter((other) => other === value).length;
  return [...new Set(values)].sort((a, b) => count(b) - count(a) || b - a)[0] ?? 0;
}
