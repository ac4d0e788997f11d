/** The daemon's mesh files. */

import { request } from "./client";
import { isRefusal } from "./errors";

type Bytes = Uint8Array<ArrayBuffer>;

function assetPath(name: string): string {
  return `v1/assets/${encodeURIComponent(name)}`;
}

async function put(name: string, content: Bytes, headers: Record<string, string>): Promise<void> {
  await request(assetPath(name), { method: "PUT", body: new Blob([content]), headers }, (response) => response.text());
}

/** It stops fetching at the first byte that differs. */
async function hasContent(response: Response, content: Bytes): Promise<boolean> {
  const reader = response.body?.getReader();
  let at = 0;
  for (let part = await reader?.read(); part?.value; part = await reader?.read()) {
    if (part.value.every((byte) => byte === content[at++])) continue;
    await reader?.cancel();
    return false;
  }
  return at === content.length;
}

async function compare(name: string, content: Bytes): Promise<"absent" | "same" | "other"> {
  try {
    const isSame = await request(assetPath(name), { cache: "no-store" }, (response) => hasContent(response, content));
    return isSame ? "same" : "other";
  } catch (error) {
    if (isRefusal(error, 404)) return "absent";
    throw error;
  }
}

/**
 * Never replaces an asset: it gives false if the name has other bytes. It looks first, to save sending a large file in
 * vain, and the precondition covers an upload by someone else in between.
 */
export async function addAsset(name: string, content: Bytes): Promise<boolean> {
  const found = await compare(name, content);
  if (found !== "absent") return found === "same";
  try {
    await put(name, content, { "If-None-Match": "*" });
    return true;
  } catch (error) {
    if (isRefusal(error, 412)) return (await compare(name, content)) === "same";
    throw error;
  }
}

export function replaceAsset(name: string, content: Bytes): Promise<void> {
  return put(name, content, {});
}
