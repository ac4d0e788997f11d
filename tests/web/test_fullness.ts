import assert from "node:assert/strict";
import { test } from "node:test";
import { Fullness } from "../../clients/web/src/view/liquid/fullness";

const SPACING = 0.02;

/** A unit domain whose lowest corner is at 3 on each axis, evenly filled to half its height. */
function halfFull(dimensions: number) {
  const along = (count: number) => Array.from({ length: count }, (_, index) => 3 + (index + 0.5) * SPACING);
  const depths = dimensions === 2 ? [0] : along(50);
  const positions = along(50).flatMap((x) => along(25).flatMap((y) => depths.flatMap((z) => [x, y, z])));
  const grid = new Fullness(Array(dimensions).fill(3), Array(dimensions).fill(1), SPACING ** dimensions);
  grid.measure(new Float32Array(positions));
  return grid;
}

for (const dimensions of [2, 3]) {
  test(`in ${dimensions}D it is full under the surface, empty above, and slopes outward`, () => {
    const { bytes, cells, cell, corner } = halfFull(dimensions);
    const at = (...place: number[]) => {
      const [i, j, k = 0] = place.slice(0, dimensions).map((x, axis) => Math.round((x - corner[axis]) / cell));
      const index = 4 * ((k * cells[1] + j) * cells[0] + i);
      const [x, y, z, full] = [...bytes.subarray(index, index + 4)].map((byte) => byte / 127);
      return { x, y, z, full };
    };
    const near = (value: number, wanted: number) =>
      assert.ok(Math.abs(value - wanted) < 0.04, `${value} is not ${wanted}`);
    near(at(3.5, 3.25, 3.5).full, 1);
    near(at(3.5, 3.25, 3.5).y, 0);
    near(at(3.5, 3.75, 3.5).full, 0);

    const [wall, surface] = [at(3, 3.25, 3.5), at(3.5, 3.5, 3.5)];
    near(wall.full, 0.5);
    assert.ok(wall.x < -0.5 && surface.y > 0.5);
    near(Math.hypot(surface.x, surface.z, wall.y, wall.z), 0);
  });
}

test("tiny particles in a large domain do not make a large grid", () => {
  assert.ok(new Fullness([0, 0, 0], [40, 10, 40], 1e-9).bytes.length < 4e6);
  assert.ok(new Fullness([0, 0], [40, 0.1], 1e-9).cells[0] < 1024);
});
