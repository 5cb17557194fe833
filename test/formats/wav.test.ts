import { expect, test } from "vitest";
import { openWav, wavBytes } from "../../src/formats/wav.js";

async function read(bytes, channel) {
  const samples = [];
  for await (const chunk of (await openWav("a.wav", [bytes])).samples(channel)) samples.push(...chunk);
  return samples;
}

function stereo(change = () => {}) {
  const bytes = Buffer.from(wavBytes([Float32Array.of(0.5, -1), Float32Array.of(0.25, 0)], 8000));
  change(bytes);
  return bytes;
}

test("a channel or the mixdown reads back", async () => {
  expect(await read(stereo(), 2)).toEqual([0.25, 0]);
  expect(await read(stereo())).toEqual([0.375, -0.5]);
});

test.each([0, 0x7ffff000, 0xffffffff])(
  "a streamed file that states the size %d is read to its end",
  async (size) => {
    expect(
      await read(
        stereo((bytes) => bytes.writeUInt32LE(size, 40)),
        1,
      ),
    ).toEqual([0.5, -1]);
  },
);

/** The same sound as 24 valid bits in 32, under the longer header that names its encoding by a GUID. */
function extensible(guid) {
  const header = stereo((bytes) => {
    bytes.writeUInt32LE(40, 16);
    bytes.writeUInt16LE(0xfffe, 20);
    bytes.writeUInt16LE(8, 32);
    bytes.writeUInt16LE(32, 34);
    bytes.writeUInt32LE(16, 40);
  });
  return Buffer.concat([
    header.subarray(0, 36),
    Buffer.from(`1600180003000000${guid}`, "hex"),
    header.subarray(36, 44),
    Buffer.from(Int32Array.of(2 ** 30, 2 ** 29, -(2 ** 31), 0).buffer),
  ]);
}

test("an extensible header is read if its GUID stands for a format tag, and not if it is a vendor's", async () => {
  expect(await read(extensible("0100000000001000800000aa00389b71"), 1)).toEqual([0.5, -1]);
  await expect(read(extensible("01000000123412341234123412341234"))).rejects.toThrow(/unusual encoding/);
});

const withNaN = stereo((bytes) => {
  bytes.writeUInt16LE(3, 20);
  bytes.writeUInt16LE(32, 34);
  bytes.writeFloatLE(NaN, 44);
});

const padded = stereo((bytes) => {
  bytes.writeUInt16LE(8, 32);
  bytes.writeUInt16LE(24, 34);
});

test.each([
  [/unusual encoding/, padded],
  [/empty/, Buffer.alloc(0)],
  [/not a WAV/, Buffer.from("time,speaking\n0,1\n")],
  [/cut off or damaged/, stereo().subarray(0, 30)],
  [/cut off: it holds/, stereo().subarray(0, 48)],
  [/holds no sound/, wavBytes([new Float32Array()], 8000)],
  [/sample rate, 1 Hz/, stereo((bytes) => bytes.writeUInt32LE(1, 24))],
  [/at 0.000 s: A sample is not a finite/, withNaN],
  [/past the limit of 24 hours/, stereo((bytes) => bytes.writeUInt32LE(3e9, 40))],
  [/no channel 3/, stereo(), 3],
])("a bad file is refused: %s", async (message, bytes, channel) => {
  await expect(read(bytes, channel)).rejects.toThrow(message);
});
