import { getBlob, request, urlOf } from "../api/client";
import { hasToken } from "../api/credentials";
import { link } from "../dom";
import { tell } from "./notices";

/** How long a browser may take to start reading a file that the page has made. */
const BLOB_LIFE_MILLISECONDS = 60_000;

function saveFrom(address: string, name: string): void {
  Object.assign(link(address, ""), { download: name }).click();
}

export function saveBlob(blob: Blob, name: string): void {
  const address = URL.createObjectURL(blob);
  saveFrom(address, name);
  setTimeout(() => URL.revokeObjectURL(address), BLOB_LIFE_MILLISECONDS);
}

function isOnOffer(path: string): Promise<boolean> {
  return request(path, { method: "HEAD" }, async () => true).catch(() => false);
}

/** The browser streams a plain link to the disk. But a link can neither carry the token nor say why it was refused. */
export async function download(path: string, name: string): Promise<void> {
  if (!hasToken() && (await isOnOffer(path))) return saveFrom(urlOf(path).href, name);
  tell(`Fetching ${name}…`);
  saveBlob(await getBlob(path), name);
}
