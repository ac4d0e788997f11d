/** Adding a user's mesh file to a scene. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { assetNameOf, meshAddition, numberedName } from "../../clients/web/src/editor/meshes";
import type { Role } from "../../clients/web/src/editor/placement";
import { JsonTree } from "../../clients/web/src/editor/tree";
import { boundsOfMesh } from "../../clients/web/src/mesh/mesh-file";

const boundsIn = (vertices: string) => boundsOfMesh(Buffer.from(`${vertices}\nf 1 2 1`));
const CUBE = boundsIn("v 0 0 0\nv 1 1 1");

function placed(obj: string, role: Role, domain: object = { size: [1, 1, 1] }): unknown[] {
  const text = JSON.stringify({ domain });
  const { from, to, insert } = meshAddition(new JsonTree(text), role, "part.obj", boundsIn(obj), "part.obj");
  const { scale, offset } = JSON.parse(text.slice(0, from) + insert + text.slice(to))[role].part.shape;
  return [scale, offset];
}

test("a second file of a name is numbered, within the length that the daemon takes", () => {
  assert.deepEqual([numberedName("ramp.v1.obj", 2), numberedName("ramp", 3)], ["ramp.v1-2.obj", "ramp-3"]);
  assert.equal(numberedName(`${"a".repeat(123)}.stl`, 12), `${"a".repeat(100)}-12.stl`);
});

test("a file keeps a name that the daemon takes, and other names stay apart", () => {
  assert.equal(assetNameOf("ramp_2.v1.obj"), "ramp_2.v1.obj");
  const names = ["水.obj", "布.obj", "../a b.obj", `${"long".repeat(50)}.obj`].map(assetNameOf);
  assert.equal(new Set(names).size, names.length);
  for (const name of names) assert.match(name, /^[\w-]{1,100}\.obj$/);
});

test("a mesh is added under a free name, and the rest stays as it was typed", () => {
  let text = '{"scene": {"seed":   1.0}}';
  for (let copies = 0; copies < 2; copies++) {
    const { from, to, insert } = meshAddition(new JsonTree(text), "obstacles", "ramp.stl", CUBE, "ramp.stl");
    text = text.slice(0, from) + insert + text.slice(to);
  }
  assert.ok(text.startsWith('{"scene": {"seed":   1.0,'));
  assert.deepEqual(Object.keys(JSON.parse(text).scene.obstacles), ["ramp", "ramp_2"]);
  assert.throws(() => meshAddition(new JsonTree("[]"), "cloths", "a.obj", CUBE, "a.obj"), /Mend/);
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
