/** Completion and hover notes for CodeMirror, from the schema. */

import { autocompletion, type Completion, type CompletionSource, startCompletion } from "@codemirror/autocomplete";
import type { Extension } from "@codemirror/state";
import { hoverTooltip } from "@codemirror/view";
import { element } from "../dom";
import type { Schema } from "./schema";
import { descriptionAt, type Suggestion, suggestionsAt } from "./suggestions";
import { JsonTree, type Span } from "./tree";

function completionOf({ label, info, before, selected, after }: Suggestion, span: Span): Completion {
  const anchor = span.from + before.length;
  const apply: Completion["apply"] = (view) => {
    const changes = { ...span, insert: before + selected + after };
    view.dispatch({ changes, selection: { anchor, head: anchor + selected.length }, userEvent: "input.complete" });
    if (after !== "" && selected === "") startCompletion(view);
  };
  return { label, info, apply };
}

/** `schema` gives nothing until it has been fetched. */
export function assistance(schema: () => Schema | undefined): Extension {
  const complete: CompletionSource = ({ state, pos, explicit }) => {
    const rules = schema();
    const found = rules && suggestionsAt(new JsonTree(state.doc.toString()), rules, pos);
    if (!found || (found.from === pos && !explicit)) return null;
    const { from, to, options } = found;
    const isQuoted = from < pos && state.sliceDoc(from, from + 1) === '"';
    return { from: from + Number(isQuoted), options: options.map((option) => completionOf(option, { from, to })) };
  };
  const describe = hoverTooltip(({ state }, position) => {
    const rules = schema();
    const found = rules && descriptionAt(new JsonTree(state.doc.toString()), rules, position);
    if (!found) return null;
    return { pos: found.from, end: found.to, above: true, create: () => ({ dom: element("div", "note", found.text) }) };
  });
  return [autocompletion({ override: [complete], icons: false, interactionDelay: 0 }), describe];
}
