/** The editor's look. Its colours are the page's, so it follows light and dark. */

import { HighlightStyle, syntaxHighlighting } from "@codemirror/language";
import { EditorView } from "@codemirror/view";
import { tags } from "@lezer/highlight";

const highlighting = HighlightStyle.define([
  { tag: tags.propertyName, color: "var(--water)" },
  { tag: tags.string, color: "var(--good)" },
  { tag: [tags.number, tags.bool, tags.null], color: "var(--warn)" },
  { tag: tags.punctuation, color: "var(--quiet)" },
]);

const parts = EditorView.theme({
  "&": { height: "100%" },
  "&.cm-focused": { outline: "none" },
  ".cm-scroller": { font: "13px / 1.65 var(--mono)" },
  ".cm-content": { padding: "12px 0", caretColor: "var(--text)" },
  ".cm-gutters": { border: "none", background: "var(--page)", color: "var(--faint)" },
  ".cm-lineNumbers .cm-gutterElement": { minWidth: "40px" },
  ".cm-gutter-lint": { width: "16px" },
  ".cm-lint-marker": { width: "9px", height: "9px", marginTop: "4px" },
  ".cm-activeLine": { background: "none" },
  "&.cm-focused .cm-activeLine": { background: "var(--hover)" },
  "&.cm-focused .cm-matchingBracket": { background: "var(--line)" },
  ".cm-lintRange-error": { backgroundColor: "color-mix(in srgb, var(--bad) 14%, transparent)" },
  ".cm-tooltip": {
    border: "1px solid var(--line)",
    borderRadius: "6px",
    background: "var(--panel)",
    boxShadow: "var(--shadow)",
  },
  ".cm-tooltip.cm-tooltip-autocomplete > ul": { padding: "4px", font: "13px var(--mono)", maxHeight: "16em" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li": { padding: "4px 8px", borderRadius: "4px" },
  ".cm-tooltip.cm-tooltip-autocomplete > ul > li[aria-selected]": { background: "var(--water)", color: "var(--panel)" },
  ".note, .cm-diagnostic, .cm-tooltip.cm-completionInfo": { maxWidth: "360px", padding: "6px 10px" },
});

export const theme = [parts, syntaxHighlighting(highlighting)];
