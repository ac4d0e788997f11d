/** Requests to the daemon. Paths are relative to its root. */

import { ROOT } from "../storage";
import { embedKey, tokenHeaders } from "./credentials";
import { Refusal, Unreachable } from "./errors";

/** An event on the window: the daemon has refused a request for want of the right token. */
export const TOKEN_NEEDED = "drench-token-needed";

/** What a proxy answers when the daemon behind it is away. */
const GATEWAY_FAILURES = [502, 504];

export function urlOf(path: string): URL {
  const url = new URL(path, ROOT);
  if (embedKey !== null) url.searchParams.set("key", embedKey);
  return url;
}

/** A connection may break before an answer or in the middle of one. */
export async function request<T>(
  path: string,
  options: RequestInit,
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const broken = (): never => {
    options.signal?.throwIfAborted();
    throw new Unreachable();
  };
  const response = await fetch(urlOf(path), { ...options, headers: tokenHeaders() }).catch(broken);
  if (response.ok) return read(response).catch(broken);
  if (GATEWAY_FAILURES.includes(response.status)) broken();
  if (response.status === 401) dispatchEvent(new Event(TOKEN_NEEDED));
  throw new Refusal(response.status, await response.json().catch(() => ({})));
}

export function getJson<T>(path: string, signal?: AbortSignal): Promise<T> {
  return request(path, { signal }, (response) => response.json());
}

export function getText(path: string, signal?: AbortSignal): Promise<string> {
  return request(path, { signal }, (response) => response.text());
}

export function getBlob(path: string): Promise<Blob> {
  return request(path, {}, (response) => response.blob());
}

export function send<T>(method: string, path: string, body?: BodyInit, signal?: AbortSignal): Promise<T> {
  return request(path, { method, body, signal }, (response) => response.json());
}

/** It goes ahead even if the page closes. */
export async function remove(path: string): Promise<void> {
  await request(path, { method: "DELETE", keepalive: true }, (response) => response.text());
}
