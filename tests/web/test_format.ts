import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { litres, newtons, reading, shellWord } from "../../clients/web/src/format";

test("volumes are in litres, to three figures or a whole litre", () => {
  const shown = [0, 1.234e-6, 0.004, 0.01234, 12.3456].map((volume) => litres(volume, false));
  assert.deepEqual(shown, ["0 L", "0.00123 L", "4.00 L", "12.3 L", "12,346 L"]);
});

test("a load is the length of the force, and per metre in 2D", () => {
  assert.equal(newtons([2, -3, 6], false), "7.00 N");
  assert.equal(newtons([3, -4], true), "5.00 N/m");
});

test("a probe is shown in the unit of its type", () => {
  assert.equal(reading("pressure", -2943.2, true), "-2,943 Pa");
  assert.equal(reading("depth", 0.3, true), "0.300 m");
  assert.equal(reading("volume", 0.02, true), "20.0 L/m");
  assert.equal(reading("vertex", [0.5, 0, -1], false), "0.500, 0, -1.00 m");
  assert.equal(reading("novelty", 2, false), "2.00");
});

test("an address stays one word in a shell", () => {
  for (const address of ["http://127.0.0.1:8080/v1", "http://[::1]/a'b/$(echo c);d&e"]) {
    assert.equal(execFileSync("sh", ["-c", `printf %s ${shellWord(address)}`], { encoding: "utf8" }), address);
  }
});
