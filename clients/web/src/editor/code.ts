import { acceptCompletion, closeBrackets, closeBracketsKeymap } from "@codemirror/autocomplete";
import { defaultKeymap, history, historyKeymap, isolateHistory } from "@codemirror/commands";
import { json } from "@codemirror/lang-json";
import { bracketMatching, indentOnInput } from "@codemirror/language";
import { type Diagnostic, lintGutter, setDiagnostics } from "@codemirror/lint";
import type { ChangeSet, Text } from "@codemirror/state";
import { EditorView, highlightActiveLine, highlightSpecialChars, keymap, lineNumbers } from "@codemirror/view";
import { element } from "../dom";
import { assistance } from "./assistance";
import type { Schema } from "./schema";
import { theme } from "./theme";
import type { Span } from "./tree";
import { typingOverSelection } from "./typing";
import { wrapping } from "./wrapping";

/** Blanks do not count, since a selection with the mouse often leaves out the last line's end. */
function replacesAll(changes: ChangeSet, old: Text): boolean {
  let isAnyLeft = false;
  changes.iterGaps((from, _, length) => {
    isAnyLeft ||= /\S/.test(old.sliceString(from, from + length));
  });
  return !isAnyLeft;
}

/** The editor of a scene's JSON. */
export class Code {
  readonly root = element("div", "code");
  schema?: Schema;
  private readonly view: EditorView;

  /** `changed` hears whether the whole text was replaced, as by a file, by a paste over all of it, or by undoing those. */
  constructor(text: string, changed: (isWhole: boolean) => void, run: () => void) {
    const runKey = {
      key: "Mod-Enter",
      run: () => {
        run();
        return true;
      },
    };
    const keys = [runKey, { key: "Tab", run: acceptCompletion }, ...closeBracketsKeymap, ...defaultKeymap];
    const extensions = [
      [json(), indentOnInput(), bracketMatching(), closeBrackets(), assistance(() => this.schema)],
      [history(), keymap.of([...keys, ...historyKeymap])],
      [
        lineNumbers(),
        lintGutter(),
        highlightActiveLine(),
        highlightSpecialChars(),
        wrapping,
        typingOverSelection,
        theme,
      ],
      EditorView.contentAttributes.of({ "aria-label": "The scene's JSON" }),
      EditorView.updateListener.of(
        ({ docChanged, changes, startState }) => docChanged && changed(replacesAll(changes, startState.doc)),
      ),
    ];
    // The page may have no <style>. In a shadow root, CodeMirror uses constructed style sheets instead.
    const shadow = this.root.attachShadow({ mode: "open" });
    this.view = new EditorView({ doc: text, extensions, parent: shadow, root: shadow });
  }

  get text(): string {
    return this.view.state.doc.toString();
  }

  /** It can be undone. It shows the start of a whole new text, or the end of what replaces a `span`. */
  replace(insert: string, span?: Span): void {
    const { from, to } = span ?? { from: 0, to: this.view.state.doc.length };
    this.view.dispatch({
      changes: { from, to, insert },
      selection: { anchor: span ? from + insert.length : 0 },
      scrollIntoView: true,
      annotations: isolateHistory.of("full"),
    });
  }

  mark(diagnostics: Diagnostic[]): void {
    this.view.dispatch(setDiagnostics(this.view.state, diagnostics));
  }

  goTo(position: number): void {
    const anchor = Math.min(position, this.view.state.doc.length);
    this.view.dispatch({ selection: { anchor }, scrollIntoView: true });
    this.view.focus();
  }

  dispose(): void {
    this.view.destroy();
  }
}
