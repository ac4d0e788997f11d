/** The most that the daemon takes as a scene. */
const MOST_MEBIBYTES = 32;

/** By the first two bytes. Windows PowerShell and Notepad can both write UTF-16. */
const ENCODINGS: Record<string, string> = { "255,254": "utf-16le", "254,255": "utf-16be" };

/** The text of a user's JSON file, without any byte order mark. */
export async function textOf(file: Blob): Promise<string> {
  if (file.size > MOST_MEBIBYTES * 2 ** 20) throw new Error(`A scene may have at most ${MOST_MEBIBYTES} MiB.`);
  const content = new Uint8Array(await file.arrayBuffer());
  try {
    return new TextDecoder(ENCODINGS[content.subarray(0, 2).join()] ?? "utf-8", { fatal: true }).decode(content);
  } catch {
    throw new Error("It is not UTF-8 text. Save it as UTF-8.");
  }
}
