// Usage: node ruff.mjs [--write] FILE...
// Ruff's linter and formatter, through its WebAssembly build: Debian 12 has no package of the native one.
import { readFileSync, writeFileSync } from "node:fs";
import { parseArgs } from "node:util";
import { PositionEncoding, Workspace } from "@astral-sh/ruff-wasm-nodejs";

const settings = {
  "line-length": 120,
  "target-version": "py311",
  lint: { select: ["E", "W", "F", "B", "C4", "UP", "SIM", "NPY", "PLE", "PLW"] },
};
const ruff = new Workspace(settings, PositionEncoding.Utf16);
const { values, positionals } = parseArgs({ options: { write: { type: "boolean" } }, allowPositionals: true });

function complain(text) {
  console.error(text);
  process.exitCode = 1;
}

for (const file of positionals) {
  const source = readFileSync(file, "utf8");
  const formatted = ruff.format(source);
  if (values.write) {
    if (formatted !== source) writeFileSync(file, formatted);
    continue;
  }
  if (formatted !== source) complain(`${file}: not formatted; run make format`);
  for (const { start_location: at, code, message } of ruff.check(source)) {
    complain(`${file}:${at.row}:${at.column}: ${code} ${message}`);
  }
}
