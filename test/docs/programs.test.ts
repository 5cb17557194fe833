import { expect, test } from "vitest";
import { PAGES, tokensOf, withStandIns } from "./markdown.js";
import { IN_NODE, IN_PAGE, PROGRAMS, programWith } from "./programs.js";

test("every program in the manual is run by a test", () => {
  const run = Object.keys({ ...IN_NODE, ...IN_PAGE }).map(programWith);
  expect(run.sort()).toEqual(PROGRAMS.toSorted());
});

test("the manual has no other block that its tests do not know", () => {
  const others = PAGES.flatMap((page) =>
    tokensOf(page).flatMap(({ type, lang }) =>
      type === "code" && !["sh", "js", "ts", "html"].includes(lang)
        ? `${page} ${lang}`.trim().replace("\\", "/")
        : [],
    ),
  );
  expect(others).toEqual([
    "docs/architecture.md", // a diagram
    "docs/evaluation.md jsonc", // an outline of a result
    "docs/server.md json",
    "docs/studies.md json",
    "docs/your-recordings.md csv",
    "docs/your-recordings.md r",
  ]);
});

test("an example that names a host does not run without a stand-in", () => {
  expect(() => withStandIns("--to furhat://robot")).toThrow("No stand-in");
  expect(() => withStandIns('attach("192.0.2.1")')).toThrow("No stand-in");
  expect(withStandIns("--to furhat://robot", { robot: "127.0.0.1:1" })).toBe("--to furhat://127.0.0.1:1");
});
