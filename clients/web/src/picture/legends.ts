import { element } from "../dom";
import type { Legend } from "../view/viewer";

export function legendOf({ title, unit, low, high, colors }: Legend): HTMLElement {
  const bar = element("div", "ramp");
  bar.style.background = `linear-gradient(to right, ${colors.join(", ")})`;
  const ends = [low, high].map((value) =>
    element("span", "", value.toLocaleString("en", { maximumFractionDigits: 9 })),
  );
  return element("figure", "legend", element("figcaption", "", title, element("small", "", unit)), bar, ...ends);
}
