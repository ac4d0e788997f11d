import { decodeText } from "../text";

/** The most that the daemon takes as a scene. */
const MOST_MEBIBYTES = 32;

/** The text of a user's JSON file. What a failed download leaves is refused; mistakes are for the editor to mark. */
export async function textOf(file: Blob): Promise<string> {
  if (file.size > MOST_MEBIBYTES * 2 ** 20) throw new Error(`A scene may have at most ${MOST_MEBIBYTES} MiB.`);
  const text = decodeText(await file.arrayBuffer());
  if (text.trim() === "") throw new Error("It is empty.");
  if (/^\s*</.test(text)) throw new Error("It is a web page or XML, not JSON. Download the raw file.");
  return text;
}
