import { execFile } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { promisify } from "node:util";
import { expect, test } from "vitest";
import { mockFurhat } from "../outputs/support/receivers.js";
import { connect, serve } from "../server/support.js";
import { scratchFolder } from "../support/cli.js";
import { blocksOf, withStandIns } from "./markdown.js";
import { IN_NODE, programWith } from "./programs.js";
import { makeReadersFolder } from "./readers-files.js";

const scratch = scratchFolder();

test.for(Object.entries(IN_NODE))("the program with %s runs in Node", async ([piece, setting]) => {
  const { has, given = "", shows, usesFurhat } = setting;
  const cwd = await makeReadersFolder(scratch, has);
  const furhat = usesFurhat && (await mockFurhat());
  const program = withStandIns(programWith(piece), furhat ? { "192.168.1.20": furhat.address } : {});
  writeFileSync(join(cwd, "main.mts"), [given, program, `console.log(${shows}); process.exit();`].join("\n"));

  const { stdout } = await promisify(execFile)(process.execPath, ["main.mts"], { cwd });
  expect(stdout).toMatch(/^true\n$/m);
  if (furhat) expect(furhat.all("speak.text")).toHaveLength(1);
});

test("the server takes the manual's first message", async ({ onTestFinished }) => {
  const server = await serve();
  onTestFinished(() => server.stop());
  const client = await connect(server.socketUrl);
  client.send(blocksOf("docs/server.md", "json")[0]);
  expect(await client.until("ready")).toHaveLength(1);
});
