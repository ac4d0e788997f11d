/** The daemon's findings, placed in the text. */

import type { Diagnostic } from "@codemirror/lint";
import type { Refusal } from "../api/errors";
import type { Finding } from "../api/types";
import { decodeText } from "../text";
import { JsonTree } from "./tree";

/** `place` names it for a list. */
export type Mark = Diagnostic & { place: string };

export function marksOf(text: string, findings: Finding[], severity: "error" | "warning"): Mark[] {
  if (findings.length === 0) return [];
  const tree = new JsonTree(text);
  return findings.map(({ pointer, detail }) => ({
    ...tree.spanOf(pointer),
    severity,
    message: detail,
    place: pointer,
  }));
}

/** A column counts code points. One past the line's end gives its last character. */
function positionOf(text: string, line: number, column: number): number {
  const lines = text.split("\n", line);
  const letters = [...(lines.pop() ?? "")];
  const before = letters
    .slice(0, -1)
    .slice(0, column - 1)
    .join("");
  return lines.reduce((sum, { length }) => sum + length + 1, before.length);
}

export function marksOfRefusal(text: string, { problem, message }: Refusal): Mark[] {
  const { errors, line, column = 1, detail = message } = problem;
  if (line === undefined) return marksOf(text, errors ?? [{ pointer: "", detail }], "error");
  const counted = decodeText(new TextEncoder().encode(text)); // The daemon counts no pasted byte order mark either.
  const from = text.length - counted.length + positionOf(counted, line, column);
  return [{ from, to: Math.min(from + 1, text.length), severity: "error", message: detail, place: `line ${line}` }];
}
