import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { parseCsv } from "../../clients/web/src/csv";
import { curlPost, shellWord } from "../../clients/web/src/curl";
import { bytes, figures, fileStem, seconds } from "../../clients/web/src/format";

test("a number has three figures, or is whole", () => {
  const shown = [0, 1.234e-6, 0.001234, 4, -12.34, 99.99, 12345.6].map(figures);
  assert.deepEqual(shown, ["0", "1.2e-6", "0.00123", "4.00", "-12.3", "100", "12,346"]);
});

test("a time tells one frame from the next", () => {
  assert.deepEqual([seconds(1 / 30, 30), seconds(0.0002, 5000)], ["0.03 s", "0.0002 s"]);
});

test("a size has a unit that suits it", () => {
  assert.deepEqual([0, 999, 12_345, 4e8, 2.5e15].map(bytes), ["0 B", "999 B", "12.3 kB", "400 MB", "2500 TB"]);
});

test("a name becomes a short file name with no path in it", () => {
  assert.deepEqual(["../Été: 水/x.", "", "?"].map(fileStem), ["été-水-x", "drench", "drench"]);
  assert.equal(fileStem("a".repeat(300)).length, 48);
});

test("an address stays one word in a shell", () => {
  for (const address of ["http://127.0.0.1:8080/v1", "http://[::1]/a'b/$(echo c);d&e"]) {
    assert.equal(execFileSync("sh", ["-c", `printf %s ${shellWord(address)}`], { encoding: "utf8" }), address);
  }
});

test("a body reaches curl unchanged, even with a line that would end it", () => {
  const body = '{"name": "$HOME `id` \\\\ \'"}\nJSON\nJSON_\necho no\n';
  const script = `curl() { cat; }\n${curlPost(true, "http://127.0.0.1/v1", body)}`;
  assert.equal(execFileSync("sh", ["-c", script], { encoding: "utf8" }), body);
});

test("a cell loses the mark that keeps it from being a formula, and no other", () => {
  assert.deepEqual(parseCsv("'=1+1,-3,'tis\n"), [["=1+1", "-3", "'tis"]]);
  assert.deepEqual(parseCsv(`"a;'=1+1;' ""@b;'tis","' ＝2"\n`), [[`a;=1+1; "@b;'tis`, " ＝2"]]);
});

test("a table's cells may hold commas, quotes and lines", () => {
  assert.deepEqual(parseCsv('run,error\r\n0,\n1,"a, ""b""\nc"\n'), [
    ["run", "error"],
    ["0", ""],
    ["1", 'a, "b"\nc'],
  ]);
});
