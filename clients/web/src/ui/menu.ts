import { element, withAttributes } from "../dom";
import { type Action, button, caption } from "./controls";
import type { Icon } from "./icons";

export type MenuItem = [label: string, remark: string, action: Action];

export function menu(picture: Icon, words: string, items: MenuItem[]): HTMLDetailsElement {
  const summary = element("summary", "button plain", ...caption(picture, words));
  const entries = items.map(([label, remark, action]) =>
    button("plain", action, element("b", "", label), element("small", "", remark)),
  );
  const list = withAttributes(element("div", "menu-items", ...entries), { tabindex: -1 });
  const made = element("details", "menu", summary, list);
  const close = (): void => {
    made.open = false;
    summary.focus();
  };
  list.onclick = close;
  made.onkeydown = ({ key }) => {
    if (key === "Escape") close();
  };
  made.addEventListener("focusout", ({ relatedTarget }) => {
    if (!made.contains(relatedTarget as Node | null)) made.open = false;
  });
  return made;
}
