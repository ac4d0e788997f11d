import { type Child, element, link, withAttributes } from "../dom";

const SECTIONS = { Gallery: "#/", Editor: "#/edit", Sessions: "#/sessions", Jobs: "#/jobs" };

type Section = keyof typeof SECTIONS;

export function topBar(current: Section | undefined, ...children: Child[]): HTMLElement {
  const links = Object.entries(SECTIONS).map(([label, address]) =>
    withAttributes(link(address, "", label), label === current ? { "aria-current": "page" } : {}),
  );
  const brand = link("#/", "brand", element("span", "caption", "Drench"));
  return element("header", "top-bar", brand, element("nav", "", ...links), ...children);
}

export function nameWindow(title: string): void {
  document.title = `${title} · Drench`;
}
