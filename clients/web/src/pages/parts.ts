/** Pieces that more than one page shows. */

import type { Session } from "../api/types";
import { element, link } from "../dom";

export function topBar(...children: Node[]): HTMLElement {
  return element("header", "top-bar", link("#/", "brand", "Drench"), ...children);
}

export function titleOf(session: Session): string {
  return session.name || "Untitled scene";
}

export function stateBadge(state: string): HTMLElement {
  const badge = element("span", "badge", state);
  badge.dataset.state = state;
  return badge;
}

/** Says what went wrong. It is hidden while it has nothing to say. */
export class Notice {
  readonly root = element("p", "panel notice");

  constructor() {
    this.root.setAttribute("role", "alert");
  }

  show(problem: unknown): void {
    this.root.textContent = problem instanceof Error ? problem.message : String(problem);
  }

  clear(): void {
    this.root.textContent = "";
  }
}
