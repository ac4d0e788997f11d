/** Small texts that the browser keeps for this daemon. Where it keeps no site data, they last as long as the page. */

/** The daemon's root is where this script came from, whatever prefix it sits under. */
export const ROOT = new URL(".", import.meta.url);

const refused = new Map<string, string | null>();

function keyOf(name: string): string {
  return `drench ${name} for ${ROOT.pathname}`;
}

export function recall(name: string): string | null {
  try {
    if (!refused.has(name)) return localStorage.getItem(keyOf(name));
  } catch {}
  return refused.get(name) ?? null;
}

/** The names that start with `prefix`, of the texts that outlast the page. */
export function rememberedNames(prefix: string): string[] {
  try {
    const names = Object.keys(localStorage).map((key) => /^drench (.*) for \S*$/s.exec(key)?.[1] ?? "");
    return [...new Set(names)].filter((name) => name.startsWith(prefix) && localStorage.getItem(keyOf(name)) !== null);
  } catch {
    return [];
  }
}

/** null forgets. False if the browser refuses, so that the text lasts only as long as the page. */
export function remember(name: string, text: string | null): boolean {
  try {
    if (text === null) localStorage.removeItem(keyOf(name));
    else localStorage.setItem(keyOf(name), text);
    refused.delete(name);
  } catch {
    refused.set(name, text);
  }
  return !refused.has(name);
}
