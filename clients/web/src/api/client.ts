/** Requests to the daemon. Paths are relative to its root. */

import { ROOT } from "../storage";
import { embedKey, tokenHeaders } from "./credentials";
import { Refusal, Unreachable } from "./errors";

/** An event on the window: the daemon has refused a request for want of the right token. */
export const TOKEN_NEEDED = "drench-token-needed";

/** An event on the window: the daemon does not serve this user, host or origin. Its `detail` is the refusal. */
export const FORBIDDEN = "drench-forbidden";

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
  options: RequestInit & { headers?: Record<string, string> },
  read: (response: Response) => Promise<T>,
): Promise<T> {
  const broken = (): never => {
    options.signal?.throwIfAborted();
    throw new Unreachable();
  };
  const headers = { ...options.headers, ...tokenHeaders() };
  const response = await fetch(urlOf(path), { ...options, headers }).catch(broken);
  if (response.ok) return read(response).catch(broken);
  if (GATEWAY_FAILURES.includes(response.status)) broken();
  if (response.status === 401) dispatchEvent(new Event(TOKEN_NEEDED));
  const refusal = new Refusal(response.status, await response.json().catch(() => ({})));
  if (response.status === 403 && refusal.problem.detail) dispatchEvent(new CustomEvent(FORBIDDEN, { detail: refusal }));
  throw refusal;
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
