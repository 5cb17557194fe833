import { expect, test } from "vitest";
import { parseLiwc } from "../../src/formats/liwc.js";

test("reads words and stems, and leaves out phrases and context rules", () => {
  const text = [
    "%\t\t",
    "01\tfunction (Function Words)",
    "\t15\tnegate (Negations)",
    "othergram (Other Grammar)",
    "31\tPosemo",
    "%",
    "Nicht\t1\t15",
    "glück*\t31",
    "kind of\t31",
    "like\t(02 134)31/464\t1",
    "just\t(02 15 134)31/464",
    "kind\t<of>15/31",
    "(did not) like\t31",
    "(53) like*\t31",
    "",
  ].join("\r\n");
  expect(parseLiwc(text, "de.dic")).toEqual({ negation: ["nicht"], positive: ["glück*"] });
});

test("explains a file that is no dictionary, or has none of the categories", () => {
  expect(() => parseLiwc("word,category", "a.dic")).toThrow(/a\.dic: This is not a LIWC dictionary/);
  expect(() => parseLiwc("%\n1 food\n%\nbread 1", "a.dic")).toThrow(/negate, compare/);
});
