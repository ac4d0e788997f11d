import assert from "node:assert/strict";
import { test } from "node:test";
import { Frame } from "../../clients/web/src/api/frame";

const stats = { frame: 3, time: 0.1, cloths: { "é-tarp": {} } };

function safetensors(header, data = new Uint8Array()) {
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
  const read = (shape, offsets) =>
    new Frame(sample({ position: { dtype: "F32", shape, data_offsets: offsets } })).floats("position");
  assert.throws(() => read([3, 3], [8, 32]), /does not fit its shape/);
  assert.throws(() => read([2], [-8, 0]), /lies outside/);
});

test("a header that is not JSON, or has no stats, is refused", () => {
  assert.throws(() => new Frame(safetensors("{")), /header cannot be read/);
  assert.throws(() => new Frame(safetensors({})), /header cannot be read/);
});
