/** What lets this page in: the daemon's token, which the browser keeps, or an embedded page's key. */

import { recall, remember } from "../storage";

export const embedKey = new URLSearchParams(location.search).get("key");

/** An embedded page never uses the token, so that another site's frame can do no more than its key allows. */
let token = embedKey === null ? recall("token") : null;

export function hasToken(): boolean {
  return token !== null;
}

export function keepToken(given: string): void {
  token = given;
  remember("token", given);
}

export function tokenHeaders(): Record<string, string> {
  return token === null ? {} : { Authorization: `Bearer ${token}` };
}

/** A WebSocket takes no headers, so the token goes as a subprotocol, in base64url. */
export function tokenProtocols(): string[] {
  if (token === null) return [];
  return ["drench", `bearer.${btoa(token).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`];
}
