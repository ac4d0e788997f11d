type Child = Node | string;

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

export function link(href: string, className: string, ...children: Child[]): HTMLAnchorElement {
  return Object.assign(element("a", className, ...children), { href });
}

export function button(label: string, onclick: () => void): HTMLButtonElement {
  return Object.assign(element("button", "", label), { onclick });
}
