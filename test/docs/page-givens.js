// What the manual's programs take a page to have already.
import { PipecatClient } from "@pipecat-ai/client-js";
import { VRMLoaderPlugin } from "@pixiv/three-vrm";
import { createListener } from "nodling/browser";
import { GLTFLoader } from "three/addons/loaders/GLTFLoader.js";
import { ScriptedBot } from "../../examples/talkinghead-pipecat/scripted-bot.js";

export { attachOpenAIRealtime } from "nodling/agents";
export { attachMorphTargets, attachVrm } from "nodling/avatars";
export { attachMicrophone } from "nodling/browser";

export const listener = await createListener();
export const pipecatClient = new PipecatClient({ transport: new ScriptedBot() });
export const socket = new EventTarget();

const loader = new GLTFLoader().register((parser) => new VRMLoaderPlugin(parser));
export const { vrm } = (await loader.loadAsync("/avatar.vrm")).userData;
export const gltf = await loader.loadAsync("/avatar.glb");
export const kopf = Object.assign(gltf.scene.getObjectByName("Head"), { name: "Kopf" });
export const mesh = gltf.scene.getObjectByName("Wolf3D_Head");

export const audio = new Audio();
export const context = new AudioContext();
export const audioBuffers = [context.createBuffer(1, 4000, 16_000)];
export const [localAudioTrack] = (
  await navigator.mediaDevices.getUserMedia({ audio: true })
).getAudioTracks();

export const played = [];
const { start } = AudioBufferSourceNode.prototype;
AudioBufferSourceNode.prototype.start = function () {
  start.call(this);
  played.push(this.buffer);
};
