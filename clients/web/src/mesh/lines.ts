/** The words of a mesh file that is text. */

import { decodeText } from "../text";

/** A file is decoded in pieces of about this size, since it may be longer than the longest string. */
const PIECE_BYTES = 1 << 20;
export const [LINE_FEED, CARRIAGE_RETURN] = [10, 13];

export const NO_FACES = "It has no faces: points and lines alone make no surface.";

/** Besides what \s matches: the Ctrl-Z that ends some files, a space of no width, and Latin-1's no-break space as decoded. */
const BLANKS = ["\x1a", "\u200b", "\ufffd"];
const WORD = new RegExp(`[^\\s${BLANKS.join("")}]+`, "g");

/** Gives the words of each line that has any, up to a #. */
export function* linesOf(content: Uint8Array): Generator<[string, ...string[]]> {
  for (let start = 0, end = 0; start < content.length; start = end) {
    end = Math.min(start + PIECE_BYTES, content.length);
    while (end < content.length && content[end] !== LINE_FEED && content[end] !== CARRIAGE_RETURN) end++;
    const piece = decodeText(content.subarray(start, end), { fatal: false });
    for (const line of piece.split(/[\r\n]+/)) {
      const [first, ...rest] = line.split("#", 1)[0]?.match(WORD) ?? [];
      if (first) yield [first, ...rest];
    }
  }
}

/** Some programs write decimal commas. */
export function numberOf(word: string | undefined): number {
  return Number(word?.replace(",", "."));
}
