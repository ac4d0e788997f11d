/** `make thumbnails` draws each scene of moments.json at its time, in seconds, and from its pose if it has one. */

import moments from "./moments.json";

export type Scheme = "dark" | "light";

export function thumbnailFile(name: string, scheme: Scheme): string {
  return `${name}-${scheme}.webp`;
}

/** The URL of a picture of a built-in scene, 8 wide by 5 high, in the page's colour scheme. */
export function thumbnailOf(name: string): string | undefined {
  if (!Object.hasOwn(moments, name)) return undefined;
  return thumbnailFile(name, matchMedia("(prefers-color-scheme: dark)").matches ? "dark" : "light");
}
