import { type Child, element, withAttributes } from "../dom";
import { iconButton } from "./controls";

/** A line of news in a `.strips` list, with buttons for what can be done about it. It stays until it is dismissed. */
export class Strip {
  private readonly root = element("li", "");
  private readonly dismiss = iconButton("close", "Dismiss", () => this.remove());

  constructor(list: HTMLElement) {
    list.append(this.root);
  }

  say(words: Child[], ...controls: HTMLElement[]): void {
    this.show(element("span", "", ...words), element("div", "", ...controls, this.dismiss));
  }

  fail(words: string): void {
    this.show(withAttributes(element("span", "bad", words), { role: "alert" }), this.dismiss);
  }

  remove(): void {
    this.root.remove();
  }

  /** A long list scrolls. */
  private show(...parts: HTMLElement[]): void {
    this.root.replaceChildren(...parts);
    this.root.scrollIntoView({ block: "nearest" });
  }
}
