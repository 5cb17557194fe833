import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { servePages } from "../outputs/support/pages.js";
import { makeRig } from "../outputs/support/rigs.js";
import { openPage } from "../studio/support.js";
import { launchChromium } from "../support/chromium.js";
import { scratchFolder } from "../support/cli.js";
import { ROOT, withStandIns } from "./markdown.js";
import { IN_PAGE, programWith } from "./programs.js";

const built = scratchFolder();
const pieces = Object.keys(IN_PAGE);
let server: Awaited<ReturnType<typeof servePages>>;
let browser: Awaited<ReturnType<typeof launchChromium>>;

const TAG = programWith("<nodling-face");
const asGlobals = (name) =>
  `import * as ${name} from "../../test/docs/page-${name}.js"; Object.assign(window, ${name});`;

function writePage(app: string, piece: string, at: number) {
  const program = withStandIns(programWith(piece));
  const usesTag = program.includes("nodling-face");
  const script = [
    asGlobals("probes"),
    usesTag ? "" : asGlobals("givens"),
    program === TAG ? "" : program,
    `window.shown = ${IN_PAGE[piece]};`,
  ];
  writeFileSync(join(app, `${at}.ts`), script.join("\n"));
  // The bundler leaves the tag alone, and adds its own script at the end of what it takes for the head.
  const body = usesTag ? `${TAG.replace("<script", "<script vite-ignore")}</head>` : "<canvas></canvas>";
  writeFileSync(join(app, `${at}.html`), `${body}<script type="module" src="${at}.ts"></script>`);
  return join(app, `${at}.html`);
}

beforeAll(async () => {
  // Inside the package, so that "nodling" resolves to the package itself.
  mkdirSync(join(ROOT, "scratch"), { recursive: true });
  const app = mkdtempSync(join(ROOT, "scratch", "pages-"));
  const input = pieces.map((piece, at) => writePage(app, piece, at));
  server = await servePages(app, built, input).finally(() => rmSync(app, { recursive: true }));
  writeFileSync(join(built, "avatar.vrm"), makeRig({ vrm: 1 }));
  writeFileSync(
    join(built, "avatar.glb"),
    makeRig({ spell: (shape) => shape.replace("mouthSmileLeft", "Joy") }),
  );
  mkdirSync(join(built, "node_modules"));
  symlinkSync(ROOT, join(built, "node_modules", "nodling"));
  browser = await launchChromium(["--use-fake-device-for-media-stream", "--use-fake-ui-for-media-stream"]);
});
afterAll(() => Promise.all([browser?.close(), server?.close()]));

test.for(pieces)("the program with %s runs in a page", async (piece) => {
  const { page, errors, requests } = await openPage(browser, `${server.url}${pieces.indexOf(piece)}.html`);
  onTestFinished(() => page.close());
  const outcome = async () => errors[0] ?? (await page.evaluate("window.shown"));
  await expect.poll(outcome, { timeout: 120_000 }).toBeDefined();
  expect(await outcome()).toBe(true);
  expect(requests.filter((request) => !request.replace("blob:", "").startsWith(server.url))).toEqual([]);
});
