/** Wraps long lines, and indents what is wrapped under the line's own start. */

import { Decoration, type DecorationSet, EditorView } from "@codemirror/view";

const MOST_COLUMNS = 16;

function indentsOf({ state, viewport }: EditorView): DecorationSet {
  const indents = [];
  for (let at = viewport.from; at <= viewport.to; ) {
    const line = state.doc.lineAt(at);
    const columns = Math.min(line.text.search(/[^ ]|$/) + 2, MOST_COLUMNS);
    indents.push(Decoration.line({ attributes: { style: `--hang: ${columns}ch` } }).range(line.from));
    at = line.to + 1;
  }
  return Decoration.set(indents);
}

export const wrapping = [
  EditorView.lineWrapping,
  EditorView.decorations.of(indentsOf),
  EditorView.theme({ ".cm-line": { paddingLeft: "calc(var(--hang) + 4px)", textIndent: "calc(-1 * var(--hang))" } }),
];
