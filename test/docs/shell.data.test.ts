// Each page's shell blocks run in order, in a folder that holds what the page says its reader has.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { mockFurhat, udpReceiver, vmcFrames } from "../outputs/support/receivers.js";
import { freePort, processStarter } from "../scale/support.js";
import { CLI, scratchFolder } from "../support/cli.js";
import { blocksOf, PAGES, ROOT, withStandIns } from "./markdown.js";
import { makeReadersFolder } from "./readers-files.js";

const scratch = scratchFolder();
const start = processStarter();
const PRELUDE = readFileSync(new URL("shell.sh", import.meta.url), "utf8");

async function runPage(page: string, has: string[] = [], { standIns = {}, after = "" } = {}) {
  const cwd = await makeReadersFolder(scratch, has);
  const script = withStandIns(blocksOf(page, "sh").join("\n"), standIns);
  const env = {
    ...{ CLI, ROOT, SERVER_PORT: `${await freePort()}`, SLURM_ARRAY_TASK_ID: "1" },
    VK_ICD_FILENAMES: "/usr/lib/chromium/vk_swiftshader_icd.json",
    ...process.env,
  };
  const shell = start("bash", ["-c", [PRELUDE, script, after].join("\n")], { cwd, env });
  expect(await shell.exit, shell.output()).toBe(0);
  return shell.output();
}

const READER_HAS = {
  "README.md": ["talk.wav", "recordings"],
  "docs/backchannel-smiles.md": ["talk.wav", "manifest.csv"],
  "docs/corpora.md": ["ami_public_manual_1.6.2.zip"],
  "docs/evaluation.md": ["talks", "their-output"],
  "docs/face-tracking.md": ["talk.mp4", "call.mp4"],
  "docs/learn2smile.md": ["talk.mp4", "rochester"],
  "docs/statistics.md": ["smiles.csv", "my-corpus"],
  "docs/studies.md": ["design.json"],
  "docs/studio.md": ["talk.mp4", "mine", "other"],
};

/** Pages that need more than files, or show more than an exit code. */
const OWN_RUNS = {
  async "docs/avatars-and-robots.md"(page) {
    const [furhat, vmc] = [await mockFurhat(), await udpReceiver()];
    const standIns = { "192.168.1.20": furhat.address, "127.0.0.1:39539": vmc.address };
    await runPage(page, ["talk.wav", "avatar.glb"], { standIns });
    expect(furhat.all("face.params")).not.toEqual([]);
    expect(vmcFrames(vmc.datagrams)).not.toEqual([]);
  },
  async "docs/scaling.md"(page) {
    const port = `${await freePort()}`;
    const settings = ["--bind", "127.0.0.1", "--port", port, "--save", "", "--requirepass", "…"];
    await start("redis-server", settings, { cwd: scratch }).says("Ready to accept connections");
    const standIns = { "queue-host:6379": `127.0.0.1:${port}`, "/lab/study": "." };
    await runPage(page, ["manifest.csv"], { standIns });
  },
  async "docs/server.md"(page) {
    expect(await runPage(page, ["talk.wav", "examples"])).toMatch(/^[1-9]\d* frames$/m);
  },
  async "docs/your-recordings.md"(page) {
    const after = `nodling import manuals-manifest.csv --out second\nRscript - <<'END'\n${blocksOf(page, "r")}\nEND`;
    const output = await runPage(page, ["talk.wav", "recordings", "manuals-manifest.csv"], { after });
    expect(output).toContain("second: 2 imported");
    expect(output).toMatch(/person +intensity\n1 .* 0\.\d+\n/);
  },
};

test.for(PAGES.filter((page) => blocksOf(page, "sh").length > 0))(
  "the commands of %s run",
  (page) => OWN_RUNS[page]?.(page) ?? runPage(page, READER_HAS[page]),
);

test("the check would fail where a command does", async () => {
  await expect(runPage("docs/model-card.md", [], { after: "nodling inspect absent; true" })).rejects.toThrow(
    "nodling: absent",
  );
});
