// How each of the manual's programs is run. It is found by a piece of its text, and runs as it is written,
// between what its reader already has (`given`) and an expression (`shows`) that must be true afterwards.
import { blocksOf, PAGES } from "./markdown.js";

const LISTENER = 'const listener = await (await import("nodling")).createListener();';
const HAS_FRAME =
  "Object.values(blendshapes).filter(Number.isFinite).length === 52 && Number.isFinite(head.pitch)";

export const IN_NODE = {
  "// 52 ARKit shapes": { shows: HAS_FRAME },
  "listener.read(": { shows: HAS_FRAME },
  "attachFurhat(": { given: 'const key = "";', shows: "(await furhat.close(), true)", usesFurhat: true },
  "smileToFurhat(": {
    given: `const time = Float64Array.of(0, 1, 2);
      const channels = { mouthSmileLeft: Float32Array.of(0, 0.8, 0), mouthSmileRight: Float32Array.of(0, 0.8, 0) };`,
    shows: "params.MOUTH_SMILE_LEFT > 0.5 && seconds === 2 && gesture.frames.length > 1",
  },
  "loadFaceTracker(": {
    has: ["call.mp4"],
    given: `${LISTENER} const [width, height, seconds] = [640, 360, 0];
      const data = (await import("node:child_process")).execSync(
        "ffmpeg -v error -i call.mp4 -frames:v 1 -f rawvideo -pix_fmt rgb24 -");`,
    shows: "signals.channels.headYaw.some(Number.isFinite) && Number.isFinite(sample.headYaw)",
  },
  "readWordsFile(": {
    has: ["both.openface.csv", "meeting.vtt"],
    shows: "time.length === 30 && channels.mouthSmileLeft[0] === 0 && words.length === 2",
  },
  "renderVideo(": {
    has: ["talk.wav"],
    given: `const tracked = { time: Float64Array.of(0, 0.5), channels: { headYaw: Float32Array.of(0, 0.3) } };
      const { loadModel, replay } = await import("nodling");
      const reaction = replay(await loadModel(), { signals: tracked }).frames;`,
    shows: '(await import("node:fs")).statSync("pair.mp4").size > 1000',
  },
  'stage: "Training the example"': {
    given: `const inside = (path) => import(new URL("../" + path + ".js", import.meta.resolve("nodling")));
      for (const path of ["nn/ops", "nn/layers", "nn/network", "nn/training/trainer", "node/onnx-runtime"])
        Object.assign(globalThis, await inside(path));
      const random = new (await inside("core/random")).Random(0);
      const x = { shape: [2, 8], data: Float32Array.from({ length: 16 }, (_, at) => (at < 8 ? 1 : -1)) };
      const shuffledBatches = () => Array(20).fill({ x, y: { shape: [2, 1], data: Float32Array.of(1, 0) } });`,
    shows: "(([[yes, no]]) => yes > 2 && no < -2)(network.run([x.data], 2))",
  },
};

/** What each must show, in the terms of `page-givens.js` and `page-probes.js`. */
export const IN_PAGE = {
  "attachPipecat(":
    'await hears(listener) && (pipecatClient.emit("botLlmStarted"), listener.state === "thinking")',
  "estimatePlayback: false": `socket.dispatchEvent(new MessageEvent("message", { data: '{"type":"response.created"}' })) &&
    listener.state === "thinking" && audio.dispatchEvent(new Event("playing")) && listener.state === "speaking"`,
  "attachBackchannels(": 'await gestures(listener, "backchannel", () => played.length > 0)',
  "allowNods()": 'await gestures(listener, "nod")',
  "report.warnings":
    'await gestures(listener, "nod", () => vrm.humanoid.getNormalizedBoneNode("head").rotation.x > 0.02)',
  '"Kopf"': `await gestures(listener, "nod", () => kopf.rotation.x > 0.02) &&
    await gestures(listener, "smile", () => mesh.morphTargetInfluences[mesh.morphTargetDictionary.Joy] > 0.2)`,
  "attachCamera(listener)": "await hears(listener) && await isDrawn(document)",
  localAudioTrack: "await hears(listener)",
  "face.ready": `await logs("nod", listener, () => listener.trigger("nod")) &&
    await logs("loud", listener, () => face.setAttribute("preset", "loud"))`,
  "<nodling-face":
    "await hears(await document.body.firstElementChild.ready) && await isDrawn(document.body.firstElementChild.shadowRoot)",
};

export const PROGRAMS = PAGES.flatMap((page) => blocksOf(page, "js", "ts", "html"));

export function programWith(piece: string) {
  const found = PROGRAMS.filter((program) => program.includes(piece));
  if (found.length !== 1) throw new Error(`${found.length} of the manual's programs have: ${piece}`);
  return found[0];
}
