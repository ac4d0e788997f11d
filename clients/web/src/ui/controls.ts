/** Buttons and choices. */

import { type Child, element, withAttributes } from "../dom";
import { type Icon, icon } from "./icons";
import { complain } from "./notices";

export type Action = () => unknown;

/** It takes no second click until its action is done, and tells of any failure. */
export function button(className: string, action: Action, ...children: Child[]): HTMLButtonElement {
  const made = Object.assign(element("button", className, ...children), { type: "button" });
  made.onclick = async () => {
    if (made.hasAttribute("aria-busy")) return;
    made.setAttribute("aria-busy", "true");
    try {
      await action();
    } catch (error) {
      complain(error);
    }
    made.removeAttribute("aria-busy");
  };
  return made;
}

export function named<T extends Element>(control: T, name: string): T {
  return withAttributes(control, { "aria-label": name, title: name });
}

export function iconButton(picture: Icon, name: string, action: Action): HTMLButtonElement {
  return named(button("plain square", action, icon(picture)), name);
}

/** An icon with words, which a narrow screen leaves to screen readers. */
export function caption(picture: Icon, words: string): Child[] {
  const glyph = withAttributes(element("span", "glyph", icon(picture)), { title: words, "aria-hidden": true });
  return [glyph, element("span", "caption", words)];
}

export function setPressed(control: Element, pressed: boolean): void {
  control.setAttribute("aria-pressed", String(pressed));
}

/** A row of buttons, of which one is down. */
export class Choice<Value extends string> {
  readonly root: HTMLElement;
  private readonly buttons = new Map<Value, HTMLElement>();

  constructor(name: string, labels: Record<Value, string>, choose: (value: Value) => void) {
    for (const [value, label] of Object.entries(labels) as [Value, string][]) {
      const pick = (): void => {
        this.show(value);
        choose(value);
      };
      this.buttons.set(value, button("plain", pick, label));
    }
    this.root = withAttributes(element("div", "choice", ...this.buttons.values()), {
      role: "group",
      "aria-label": name,
    });
  }

  show(chosen: Value): void {
    for (const [value, control] of this.buttons) setPressed(control, value === chosen);
  }
}

export function select(name: string, options: string[], choose: (option: string) => void): HTMLSelectElement {
  const made = named(element("select", "", ...options.map((option) => new Option(option, option))), name);
  made.onchange = () => choose(made.value);
  return made;
}
