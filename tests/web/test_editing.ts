import assert from "node:assert/strict";
import { test } from "node:test";
import api from "../../api/openapi.json";
import sceneSchema from "../../api/scene.schema.json";
import { Refusal } from "../../clients/web/src/api/errors";
import { marksOf, marksOfRefusal } from "../../clients/web/src/editor/marks";
import { pretty } from "../../clients/web/src/editor/pretty";
import { textOf } from "../../clients/web/src/editor/scene-file";
import { type Rule, Schema } from "../../clients/web/src/editor/schema";
import { descriptionAt, suggestionsAt } from "../../clients/web/src/editor/suggestions";
import { JsonTree } from "../../clients/web/src/editor/tree";

const schema = new Schema(sceneSchema as unknown as Rule, api.components.schemas.JobFile as unknown as Rule);

/** The cursor is at the bar. */
function suggest(marked: string) {
  return suggestionsAt(new JsonTree(marked.replace("|", "")), schema, marked.indexOf("|"));
}

const labelsAt = (marked: string) => suggest(marked)?.options.map(({ label }) => label) ?? [];

function completed(marked: string, label: string): string {
  const found = suggest(marked);
  const option = found?.options.find((one) => one.label === label);
  assert.ok(found && option, `${label} is not offered`);
  const text = marked.replace("|", "");
  return text.slice(0, found.from) + option.before + option.selected + option.after + text.slice(found.to);
}

test("the keys on offer are those of the shape's type that are not yet there", () => {
  const labels = labelsAt('{"fills": {"a": {"shape": {"type": "sphere", "|" "radius": 1}}}}');
  assert.deepEqual(labels.sort(), ["center", "description"]);
});

test("values are offered in a list, in unfinished text and in a job's scene", () => {
  assert.ok(labelsAt('{"domain": {"open": ["x-", "|"]}}').includes("y+"));
  assert.ok(labelsAt('{"cloths": {"a": {"shape": {"type": "s|').includes("strip"));
  assert.ok(labelsAt('{"scene": {"cloths": {"a": {"material": "|"}}}}').includes("silk"));
});

test("a job is offered its own keys, and a scene's in its runs", () => {
  const labels = labelsAt('{"|" "scene": {}}');
  assert.deepEqual(
    ["sweep", "record", "domain"].filter((key) => labels.includes(key)),
    ["sweep", "record"],
  );
  assert.ok(labelsAt('{"scene": {}, "runs": [{"liquid": {"|"}}]}').includes("viscosity"));
  assert.equal(completed('{"scene": {}, "ver|"}', "version"), '{"scene": {}, "version": 1}');
  assert.deepEqual(labelsAt('{"scene": {}, "version": |}'), []);
});

test("nothing is offered in free text, or under a key that the schema lacks", () => {
  assert.deepEqual([labelsAt('{"name": "|"}'), labelsAt('{"constructor": {"|"}}')], [[], []]);
});

test("a key comes with its default, in the scene's dimensions, and the comma that it needs", () => {
  const domain = '"domain": {"size": [1, 1]}';
  assert.equal(completed(`{"gra|" ${domain}}`, "gravity"), `{"gravity": [0, -9.81], ${domain}}`);
  assert.equal(completed('{"se|d": 3}', "seed"), '{"seed": 3}');
});

test("a key is described by the schema", () => {
  const text = '{"liquid": {"viscosity": 1}}';
  assert.match(descriptionAt(new JsonTree(text), schema, text.indexOf("visc"))?.text ?? "", /Pa·s/);
});

test("a finding is marked at its pointer, or at as much of it as is there", () => {
  const text = '{"a/b": [1, 22],\n "time": {\n}}';
  const findings = ["/a~1b/1", "/time/fps"].map((pointer) => ({ pointer, detail: "" }));
  const marked = marksOf(text, findings, "error").map(({ from, to }) => text.slice(from, to));
  assert.deepEqual(marked, ["22", '"time": {']);
});

test("broken JSON is marked at its character, or at the line's last", () => {
  const text = '{\n"🌊": x,\n"a"';
  const markedAt = (line: number, column: number) =>
    marksOfRefusal(text, new Refusal(400, { line, column })).map(({ from, to }) => text.slice(from, to));
  assert.deepEqual([markedAt(2, 6), markedAt(3, 4)], [["x"], ['"']]);
});

test("a byte order mark that was pasted takes no column", () => {
  const text = '\ufeff{"a":x}';
  assert.equal(marksOfRefusal(text, new Refusal(400, { line: 1, column: 6 }))[0]?.from, text.indexOf("x"));
});

test("a scene's file is UTF-8, with or without a byte order mark, and any other is refused with the cause", async () => {
  const text = '{"name": "é 🌊"}';
  for (const file of [text, `\ufeff${text}`]) assert.equal(await textOf(new Blob([file])), text);
  for (const bytes of [Buffer.from(`\ufeff${text}`, "utf16le"), Buffer.from('"é"', "latin1")]) {
    await assert.rejects(textOf(new Blob([bytes])), /Save it as UTF-8/);
  }
  await assert.rejects(textOf(new Blob(["\r\n"])), /empty/);
  await assert.rejects(textOf(new Blob(["\n<!DOCTYPE html><title>Sign in</title>"])), /web page/);
});

test("laid-out JSON reads back, with what is short on one line", () => {
  const value = { size: [1, 2], none: {}, long: { text: 'a"'.repeat(40), none: null } };
  assert.deepEqual(JSON.parse(pretty(value)), value);
  assert.match(pretty(value), /^\{\n {2}"size": \[1, 2\],\n/);
});
