/** The one place where the dashboard turns bytes into text. */

/**
 * Reads UTF-8, and drops a byte order mark at the start. Other bytes are an error or, with `fatal` off, become U+FFFD:
 * a mesh file's comments and names may be in any encoding.
 */
export function decodeText(bytes: ArrayBuffer | Uint8Array, { fatal = true } = {}): string {
  try {
    return new TextDecoder("utf-8", { fatal }).decode(bytes);
  } catch {
    throw new Error("It is not UTF-8 text. Save it as UTF-8.");
  }
}
