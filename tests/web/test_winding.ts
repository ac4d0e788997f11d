import assert from "node:assert/strict";
import { test } from "node:test";
import { windAlike } from "../../clients/web/src/view/winding";

test("triangles are turned to face as the first of their piece does", () => {
  const fan = [0, 1, 2, 0, 3, 2, 0, 4, 3, 0, 4, 5];
  const apart = [8, 7, 6];
  assert.deepEqual([...windAlike([...fan, ...apart])], [0, 1, 2, 0, 2, 3, 0, 3, 4, 0, 4, 5, ...apart]);
});
