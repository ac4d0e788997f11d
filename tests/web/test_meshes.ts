/** Adding a user's mesh file to a scene. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { assetNameOf, meshAddition } from "../../clients/web/src/editor/meshes";
import { boundsOf, type Role } from "../../clients/web/src/editor/placement";
import { JsonTree } from "../../clients/web/src/editor/tree";

const boundsIn = (file: string | Buffer) => boundsOf(new Uint8Array(Buffer.from(file)).buffer);
const NOTHING = boundsIn("");

function cornersOf(file: string | Buffer): number[] {
  const { min, max } = boundsIn(file);
  return [...min, ...max];
}

function placed(obj: string, role: Role, domain: object = { size: [1, 1, 1] }): unknown[] {
  const text = JSON.stringify({ domain });
  const { from, to, insert } = meshAddition(new JsonTree(text), role, "part.obj", boundsIn(obj));
  const { scale, offset } = JSON.parse(text.slice(0, from) + insert + text.slice(to))[role].part.shape;
  return [scale, offset];
}

test("a file keeps a name that the daemon takes, and other names stay apart", () => {
  assert.equal(assetNameOf("ramp_2.v1.obj"), "ramp_2.v1.obj");
  const names = ["水.obj", "布.obj", "../a b.obj", `${"long".repeat(50)}.obj`].map(assetNameOf);
  assert.equal(new Set(names).size, names.length);
  for (const name of names) assert.match(name, /^[\w-]{1,100}\.obj$/);
});

test("a mesh is added under a free name, and the rest stays as it was typed", () => {
  let text = '{"scene": {"seed":   1.0}}';
  for (let copies = 0; copies < 2; copies++) {
    const { from, to, insert } = meshAddition(new JsonTree(text), "obstacles", "ramp.stl", NOTHING);
    text = text.slice(0, from) + insert + text.slice(to);
  }
  assert.ok(text.startsWith('{"scene": {"seed":   1.0,'));
  assert.deepEqual(Object.keys(JSON.parse(text).scene.obstacles), ["ramp", "ramp_2"]);
  assert.throws(() => meshAddition(new JsonTree("[]"), "cloths", "a.obj", NOTHING), /Mend/);
});

test("bounds are read from an OBJ, and from an STL in text or binary", () => {
  const binary = Buffer.alloc(134);
  binary.write("solid, as some programs start even a binary file");
  binary.writeUInt32LE(1, 80);
  for (const [at, value] of [9, 9, 9, -1, 2, 3, 4, 5, 60, 0, 3, 4].entries()) binary.writeFloatLE(value, 84 + 4 * at);
  const obj = "\ufeffv -1 2 3 1 1 1\r\nvn 9 9 9\r\n# v 9 9 9\r\nv nan 0 0\r\nv\t4 5 6e1";
  const stl = `solid ${"a".repeat(80)}\n facet normal 9 9 9\n  vertex -1 2 3\n  VERTEX 4 5 60\n`;
  for (const file of [binary, obj, stl]) assert.deepEqual(cornersOf(file), [-1, 2, 3, 4, 5, 60]);
  assert.ok(boundsIn(binary.subarray(0, 100)).isEmpty());
});

test("a mesh in the domain stays, one beside it is moved in, and one in millimetres shrinks", () => {
  const [small, large] = ["v -0.1 -0.1 -0.1\nv 0.1 0.1 0.1", "v 0 10 0\nv 200 60 100"];
  assert.deepEqual(placed(small, "obstacles", { size: [2, 2, 2], origin: [-1, -1, -1] }), [1, undefined]);
  assert.deepEqual(placed(small, "obstacles"), [1, [0.5, 0.1, 0.5]]);
  assert.deepEqual(placed(small, "cloths"), [1, [0.5, 0.85, 0.5]]);
  assert.deepEqual(placed(large, "obstacles", { size: [1, 1, 1], origin: [5, 5, 5] }), [0.002, [5.3, 4.98, 5.4]]);
});

test("a mesh is left as it is without a 3D domain to go in", () => {
  for (const domain of [{}, { size: [1, 1] }, { size: [1, 0, 1] }]) {
    assert.deepEqual(placed("v 5 5 5\nv 9 9 9", "cloths", domain), [1, undefined]);
  }
});
