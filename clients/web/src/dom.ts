export type Child = Node | string;

/** Makes an element. Strings become text, never markup, so names from scenes are safe to pass. */
export function element<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className: string,
  ...children: Child[]
): HTMLElementTagNameMap[Tag] {
  const made = document.createElement(tag);
  if (className) made.className = className;
  made.append(...children);
  return made;
}

export function withAttributes<T extends Element>(target: T, attributes: Record<string, string | number | boolean>): T {
  for (const [name, value] of Object.entries(attributes)) target.setAttribute(name, String(value));
  return target;
}

export function link(href: string, className: string, ...children: Child[]): HTMLAnchorElement {
  return Object.assign(element("a", className, ...children), { href });
}

/** Leaves equal text alone, so that a selection survives and a screen reader does not repeat it. */
export function setText(target: Node, text: string): void {
  if (target.textContent !== text) target.textContent = text;
}
