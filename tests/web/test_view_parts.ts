import assert from "node:assert/strict";
import { test } from "node:test";
import { isConvexSolid } from "../../clients/web/src/view/convex";
import { atVertices } from "../../clients/web/src/view/dye";
import { poseAt } from "../../clients/web/src/view/motion";
import { Pace } from "../../clients/web/src/view/pace";
import { createScales } from "../../clients/web/src/view/scale";
import { point, roundStep } from "../../clients/web/src/view/setting";

test("a scale grows to a round number, ignores a rare peak, and shrinks only when far too long", () => {
  const { speed } = createScales();
  const highAfter = (...values: number[]) => {
    speed.fit([new Float32Array(values)]);
    return speed.legend().high;
  };
  assert.equal(highAfter(...Array(99).fill(3), 900), 5);
  assert.equal(highAfter(1.5), 5);
  assert.equal(highAfter(0.8), 1);
  assert.equal(highAfter(), 0.1);
});

test("values beyond a scale get the colours of its ends", () => {
  const { wetness } = createScales();
  const ends = [...wetness.stops[0], ...wetness.stops[4]];
  assert.deepEqual(wetness.paint(new Float32Array([-1, 7])), new Float32Array(ends));
});

test("a vertex gets the mean of its triangles, or 0 without any", () => {
  assert.deepEqual([...atVertices(new Float32Array([2, 4]), [0, 1, 2, 1, 2, 3], 5)], [2, 3, 3, 4, 0]);
});

test("a motion starts from rest, turns about the pivot, and holds its last key", () => {
  const keys = [{ time: 2, offset: [0, 4], rotation: 180 }];
  const tipAt = (time: number) => {
    const tip = point([2, 0]).applyMatrix4(poseAt(keys, point([1, 0]), time));
    return [tip.x, tip.y].map((value) => value.toFixed(3).replace("-0.000", "0.000")).join();
  };
  assert.deepEqual([0, 1, 2, 9].map(tipAt), ["2.000,0.000", "1.000,3.000", "0.000,4.000", "0.000,4.000"]);
});

test("a closed mesh is a convex solid until it is opened or dented", () => {
  const corners = ["0 0 0", "3 0 0", "0 3 0", "0 0 3"].map((corner) => corner.split(" ").map(Number));
  const faces = (text: string) => text.split(" ").map((face) => [...face].map(Number));
  const capped = (apex: number) => ({
    vertices: [...corners, [apex, apex, apex]],
    triangles: faces("021 013 032 124 234 314"),
  });
  assert.equal(isConvexSolid(capped(1.2)), true);
  assert.equal(isConvexSolid(capped(0.5)), false);
  assert.equal(isConvexSolid({ vertices: corners, triangles: faces("021 013 032") }), false);
});

test("the ground is ruled in round steps", () => {
  assert.deepEqual(
    [12, 24, 60, 110].map((length) => roundStep(length, 12)),
    [1, 2, 5, 10],
  );
});

test("a GPU is busy until its fence is passed, and slow after four slow draws in a row", () => {
  let status = 1;
  const gl = { UNSIGNALED: 1, fenceSync: () => ({}), deleteSync() {}, flush() {}, getSyncParameter: () => status };
  const pace = new Pace(gl as unknown as WebGL2RenderingContext);
  pace.sent(0);
  assert.equal(pace.isBusy(1), true);
  status = 2;
  const isSlowAfter = (milliseconds: number) => {
    pace.sent(0);
    assert.equal(pace.isBusy(milliseconds), false);
    return pace.isSlow;
  };
  assert.equal([900, 900, 900, 20, 200, 200, 200, 200].map(isSlowAfter).indexOf(true), 7);
});
