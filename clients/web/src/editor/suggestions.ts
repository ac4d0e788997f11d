/** What the schema allows at the cursor. */

import type { SyntaxNode } from "@lezer/common";
import type { Rule, Schema } from "./schema";
import { JsonTree, type Span } from "./tree";

/** It is written as `before`, then `selected`, which is left selected, then `after`. */
export interface Suggestion {
  label: string;
  info?: string;
  before: string;
  selected: string;
  after: string;
}

/** The span is what a suggestion replaces, quotes included. */
export interface Suggestions extends Span {
  options: Suggestion[];
}

function containerAt(tree: JsonTree, position: number): SyntaxNode | undefined {
  for (let node: SyntaxNode | null = tree.top.resolveInner(position, -1); node; node = node.parent) {
    const isClosed = node.to <= position && ["}", "]"].includes(node.lastChild?.name ?? "");
    if ((node.name === "Object" || node.name === "Array") && !isClosed) return node;
  }
  return undefined;
}

/** A value to start from, in three parts as in a Suggestion. */
function starterOf(rule: Rule, schema: Schema, dimensions: number): [string, string, string] {
  const [form = {}] = schema.formsOf(rule);
  if (form.type === "object") return ["{ ", "", " }"];
  if (form.type === "array") {
    const numbers = Array.isArray(rule.default) ? rule.default.slice(0, dimensions) : [];
    return ["[", numbers.join(", "), "]"];
  }
  const isText = form.type === "string" || form.enum !== undefined || typeof form.const === "string";
  return isText ? ['"', "", '"'] : ["", String(rule.default ?? form.const ?? ""), ""];
}

/** A key without a value hides the keys after it from the parser, so the text is read with a whole entry in its place. */
function withBlankKey({ text }: JsonTree, word: Span, following?: string): JsonTree {
  const entry = following === ":" ? '""' : `"":0${following === '"' ? "," : ""}`;
  return new JsonTree(text.slice(0, word.from) + entry + text.slice(word.to));
}

function keyOptions(typed: JsonTree, schema: Schema, word: Span): Suggestion[] {
  const following = /\S/.exec(typed.text.slice(word.to))?.[0];
  const tree = withBlankKey(typed, word, following);
  const object = containerAt(tree, word.from + 1);
  if (!object) return [];
  const taken = tree.childrenOf(object);
  const forms = schema
    .rulesAt(tree.stepsTo(object), tree.isJob)
    .flatMap((rule) => schema.formsOf(rule, tree.typeOf(object)));
  const rules = new Map(forms.flatMap(({ properties = {} }) => Object.entries(properties)));
  const size = tree.at(["domain", "size"]) ?? tree.at(["scene", "domain", "size"]);
  return [...rules]
    .filter(([label]) => !taken.has(label))
    .map(([label, rule]) => {
      const named = { label, info: rule.description };
      if (following === ":") return { ...named, before: `"${label}"`, selected: "", after: "" };
      const [open, selected, close] = starterOf(rule, schema, (size && tree.childrenOf(size).size) || 3);
      return { ...named, before: `"${label}": ${open}`, selected, after: close + (following === '"' ? "," : "") };
    });
}

function valueOptions(tree: JsonTree, schema: Schema, container: SyntaxNode, key: string): Suggestion[] {
  const step = { key, type: key === "type" ? undefined : tree.typeOf(container) };
  const forms = schema.rulesAt([...tree.stepsTo(container), step], tree.isJob).flatMap((rule) => schema.formsOf(rule));
  const labels = new Set(forms.flatMap((form) => form.enum ?? (typeof form.const === "string" ? form.const : [])));
  return [...labels].map((label) => ({ label, before: `"${label}"`, selected: "", after: "" }));
}

export function suggestionsAt(tree: JsonTree, schema: Schema, position: number): Suggestions | undefined {
  const container = containerAt(tree, position);
  const lead = tree.text.slice(Math.max(position - 1000, 0), position);
  const [, key, opener, word] = /(?:"([^"]*)"\s*:|([{[,]))\s*("?[\w$+-]*)$/.exec(lead) ?? [];
  if (!container || word === undefined) return undefined;
  const rest = (word.startsWith('"') ? /^[\w$+-]*"?/ : /^[\w$+-]*/).exec(tree.text.slice(position))?.[0] ?? "";
  const span = { from: position - word.length, to: position + rest.length };
  const isKey = opener !== undefined && container.name === "Object";
  const options = isKey ? keyOptions(tree, schema, span) : valueOptions(tree, schema, container, key ?? "0");
  return options.length > 0 ? { ...span, options } : undefined;
}

/** What the schema says of the key at a position. */
export function descriptionAt(tree: JsonTree, schema: Schema, position: number): (Span & { text: string }) | undefined {
  const name = tree.top.resolveInner(position, 1);
  const value = name.name === "PropertyName" ? name.parent?.lastChild : undefined;
  const text = value && schema.rulesAt(tree.stepsTo(value), tree.isJob)[0]?.description;
  return text ? { from: name.from, to: name.to, text } : undefined;
}
