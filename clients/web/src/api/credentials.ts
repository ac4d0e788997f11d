/** What lets this page in: the daemon's token, which the browser keeps, or an embedded page's key. */

/** The daemon's root is where this script came from, whatever prefix it sits under. */
export const ROOT = new URL(".", import.meta.url);

const STORED_AS = `drench token for ${ROOT.pathname}`;

export const embedKey = new URLSearchParams(location.search).get("key");

/** A browser that is set to keep no site data throws, and then the token lasts as long as the page. */
function inStorage<T>(use: (storage: Storage) => T): T | null {
  try {
    return use(localStorage);
  } catch {
    return null;
  }
}

/** An embedded page never uses the token, so that another site's frame can do no more than its key allows. */
let token = embedKey === null ? inStorage((storage) => storage.getItem(STORED_AS)) : null;

export function hasToken(): boolean {
  return token !== null;
}

export function keepToken(given: string): void {
  token = given;
  inStorage((storage) => storage.setItem(STORED_AS, given));
}

export function tokenHeaders(): Record<string, string> {
  return token === null ? {} : { Authorization: `Bearer ${token}` };
}

/** A WebSocket takes no headers, so the token goes as a subprotocol, in base64url. */
export function tokenProtocols(): string[] {
  if (token === null) return [];
  return ["drench", `bearer.${btoa(token).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`];
}
