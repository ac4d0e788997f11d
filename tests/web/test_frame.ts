import assert from "node:assert/strict";
import { test } from "node:test";
import { Frame } from "../../clients/web/src/api/frame";

const stats = { frame: 3, time: 0.1, cloths: { "é-tarp": {} } };

function safetensors(header: object | string, data: Iterable<number> = new Uint8Array()) {
  const text = Buffer.from(typeof header === "string" ? header : JSON.stringify(header));
  const padded = Buffer.alloc(8 + 8 * Math.ceil(text.length / 8), " ");
  padded.writeBigUInt64LE(BigInt(padded.length - 8));
  text.copy(padded, 8);
  return new Uint8Array([...padded, ...data]).buffer;
}

function sample(changes = {}) {
  const data = Buffer.alloc(40);
  for (const [index, value] of [1, 2, 3, -0.5, 0.25, 1e6].entries()) data.writeFloatLE(value, 8 + 4 * index);
  data.writeInt32LE(-1, 32);
  data.writeInt32LE(7, 36);
  const header = {
    __metadata__: { stats: JSON.stringify(stats) },
    novelty: { dtype: "F8_E4M3", shape: [8], data_offsets: [0, 8] },
    position: { dtype: "F32", shape: [2, 3], data_offsets: [8, 32] },
    pin: { dtype: "I32", shape: [2], data_offsets: [32, 40] },
    none: { dtype: "F32", shape: [0, 3], data_offsets: [40, 40] },
    ...changes,
  };
  return safetensors(header, data);
}

test("it reads the stats and the tensors, past one of an unknown type", () => {
  const frame = new Frame(sample());
  assert.deepEqual(frame.stats, stats);
  assert.deepEqual([...frame.floats("position")], [1, 2, 3, -0.5, 0.25, 1e6]);
  assert.deepEqual([...frame.integers("pin")], [-1, 7]);
});

test("a tensor is a view of the buffer, not a copy", () => {
  const buffer = sample();
  assert.equal(new Frame(buffer).floats("position").buffer, buffer);
});

test("an empty tensor may lie at the very end", () => {
  assert.equal(new Frame(sample()).floats("none").length, 0);
});

test("a missing tensor, or one of another type, is named", () => {
  const frame = new Frame(sample());
  assert.throws(() => frame.floats("velocity"), /no F32 tensor called velocity/);
  assert.throws(() => frame.floats("pin"), /no F32 tensor called pin/);
});

test("a frame cut at any byte is refused", () => {
  const whole = sample();
  for (let length = 0; length < whole.byteLength; length++) {
    assert.throws(() => new Frame(whole.slice(0, length)).integers("pin"), /frame is damaged/);
  }
});

test("offsets must fit the shape and stay out of the header", () => {
  const read = (shape: number[], offsets: number[]) =>
    new Frame(sample({ position: { dtype: "F32", shape, data_offsets: offsets } })).floats("position");
  assert.throws(() => read([3, 3], [8, 32]), /does not fit its shape/);
  assert.throws(() => read([2], [-8, 0]), /lies outside/);
});

test("a header that is not JSON, or has no stats, is refused", () => {
  assert.throws(() => new Frame(safetensors("{")), /header cannot be read/);
  assert.throws(() => new Frame(safetensors({})), /header cannot be read/);
});

test("a particle's speed is the length of its velocity", () => {
  const velocity = { dtype: "F32", shape: [1, 3], data_offsets: [8, 20] };
  assert.deepEqual([...new Frame(sample({ "liquid.velocity": velocity })).speeds()], [Math.fround(Math.sqrt(14))]);
});

test("compact liquid is unpacked to metres and metres a second", () => {
  const range = new Float32Array([1, -2, 0, 0, 3, 2, 0, 50]);
  const positions = new Uint16Array([0, 65535, 0, 65535, 0, 0]);
  const header = {
    __metadata__: { stats: JSON.stringify(stats) },
    "liquid.range": { dtype: "F32", shape: [2, 4], data_offsets: [0, 32] },
    "liquid.position": { dtype: "U16", shape: [2, 3], data_offsets: [32, 44] },
    "liquid.speed": { dtype: "U8", shape: [2], data_offsets: [44, 46] },
  };
  const data = [...new Uint8Array(range.buffer), ...new Uint8Array(positions.buffer), 255, 51];
  const frame = new Frame(safetensors(header, data));
  assert.deepEqual([...frame.floats("liquid.position")], [1, 2, 0, 3, -2, 0]);
  assert.deepEqual([...frame.speeds()], [50, 2]);
});

test("a later frame borrows the triangles of the first, and nothing else", () => {
  const entry = { dtype: "I32", shape: [2], data_offsets: [32, 40] };
  const first = new Frame(sample({ "cloths.rag.triangles": entry, "cloths.rag.pin": entry }));
  const later = new Frame(sample(), first);
  assert.deepEqual([first.hasTriangles, later.hasTriangles], [true, false]);
  assert.deepEqual([...later.integers("cloths.rag.triangles")], [-1, 7]);
  assert.equal(later.has("cloths.rag.pin"), false);
});
