/** Ways of telling the user what has happened. */

import { isAbort, messageOf } from "../api/errors";
import type { Trouble } from "../api/retry";
import type { Finding } from "../api/types";
import { element, setText, withAttributes } from "../dom";

const NEWS_MILLISECONDS = 3000;
const COMPLAINT_MILLISECONDS = 12_000;

/** Says what went wrong, in its place on a page. It is hidden while it has nothing to say. */
export class Notice {
  readonly root = withAttributes(element("p", "notice"), { role: "alert" });

  show(problem: unknown): void {
    if (!isAbort(problem)) setText(this.root, messageOf(problem));
  }
}

function toast(className: string, role: string, text: string, milliseconds: number): void {
  const made = withAttributes(element("p", `toast ${className}`, text), { role });
  document.querySelector(".toast")?.remove();
  document.body.append(made);
  setTimeout(() => made.remove(), milliseconds);
}

export function tell(news: string): void {
  toast("", "status", news, NEWS_MILLISECONDS);
}

export function complain(problem: unknown): void {
  if (!isAbort(problem)) toast("bad", "alert", messageOf(problem), COMPLAINT_MILLISECONDS);
}

/** Of something that the daemon has done all the same. */
export function warn(warnings: Finding[]): void {
  const lines = warnings.map(({ pointer, detail }) => (pointer ? `${pointer}: ${detail}` : detail));
  toast("warning", "alert", lines.join("\n"), COMPLAINT_MILLISECONDS);
}

/** A banner for as long as the daemon is away. */
export const showTrouble: Trouble = (cause) => {
  const shown = document.querySelector(".trouble");
  if (!cause) return shown?.remove();
  const banner = shown ?? document.body.appendChild(withAttributes(element("p", "trouble"), { role: "alert" }));
  setText(banner, `${cause.message} Reconnecting…`);
};
