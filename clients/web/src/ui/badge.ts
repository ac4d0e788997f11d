import { element, setText } from "../dom";

export function showState(badge: HTMLElement, state: string): HTMLElement {
  setText(badge, state);
  badge.dataset.state = state;
  return badge;
}

export function stateBadge(state: string): HTMLElement {
  return showState(element("span", "badge"), state);
}
