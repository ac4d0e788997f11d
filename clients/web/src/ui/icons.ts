import { withAttributes } from "../dom";

const SVG = "http://www.w3.org/2000/svg";

/** Strokes on a square of 20. */
const PATHS = {
  play: "M6 4l10 6-10 6z",
  pause: "M6 4.5h1.5v11H6zM12.5 4.5H14v11h-1.5z",
  back: "M5 5v10M15 5l-7 5 7 5z",
  forward: "M15 5v10M5 5l7 5-7 5z",
  stop: "M5.5 5.5h9v9h-9z",
  loop: "M3.5 9.5V9a3 3 0 0 1 3-3H16l-3-3M16.5 10.5v.5a3 3 0 0 1-3 3H4l3 3",
  fork: "M6 3v10a2 2 0 1 0 0 4 2 2 0 0 0 0-4M14 7a2 2 0 1 0 0-4 2 2 0 0 0 0 4c0 3-3 3.5-8 4",
  edit: "M7 6l-4 4 4 4M13 6l4 4-4 4",
  download: "M10 3v10M6 9l4 4 4-4M4 16.5h12",
  upload: "M10 13V3M6 7l4-4 4 4M4 16.5h12",
  share: "M10 12V3M7 6l3-3 3 3M6 9H4v8h12V9h-2",
  trash: "M4 6h12M8 6V3.5h4V6M5.5 6l1 11h7l1-11",
  copy: "M7.5 7.5h9v9h-9zM12.5 4.5v-1h-9v9h1",
  recentre: "M3 7V3h4M13 3h4v4M17 13v4h-4M7 17H3v-4M10 9a1 1 0 1 0 0 2 1 1 0 0 0 0-2",
  guides: "M10 2.5l6.5 3.5v8L10 17.5 3.5 14V6zM3.5 6L10 9.5 16.5 6M10 9.5v8",
  keyboard: "M2.5 5.5h15v9h-15zM6 8.5h.1M10 8.5h.1M14 8.5h.1M7 11.5h6",
  undo: "M7 4L3.5 7.5 7 11M3.5 7.5H12a4.2 4.2 0 0 1 0 8.5H8",
  clock: "M10 3a7 7 0 1 0 0 14 7 7 0 0 0 0-14M10 6v4l3 2",
  plus: "M10 4v12M4 10h12",
  close: "M5 5l10 10M15 5L5 15",
};

export type Icon = keyof typeof PATHS;

export function icon(name: Icon): SVGElement {
  const picture = document.createElementNS(SVG, "svg");
  picture.append(withAttributes(document.createElementNS(SVG, "path"), { d: PATHS[name] }));
  return withAttributes(picture, { viewBox: "0 0 20 20", class: `icon icon-${name}`, "aria-hidden": true });
}
