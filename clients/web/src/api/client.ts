import { embedKey, ROOT, tokenHeaders } from "./credentials";
import { Frame } from "./frame";
import type { Example, List, Session } from "./types";

/** An event on the window: the daemon has refused a request for want of the right token. */
export const TOKEN_NEEDED = "drench-token-needed";

/** The daemon answered, and said no. The message is its own. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    message: string,
  ) {
    super(message);
  }
}

/** Paths are relative to the daemon's root. */
export function urlOf(path: string): URL {
  const url = new URL(path, ROOT);
  if (embedKey !== null) url.searchParams.set("key", embedKey);
  return url;
}

export function sessionPath(id: string): string {
  return `v1/sessions/${encodeURIComponent(id)}`;
}

export function examplePath(name: string): string {
  return `v1/scenes/${encodeURIComponent(name)}`;
}

async function request(path: string, options: RequestInit): Promise<Response> {
  const response = await fetch(urlOf(path), { ...options, headers: tokenHeaders() }).catch(() => {
    throw new Error("The daemon does not answer. Check that it is still running.");
  });
  if (response.ok) return response;
  if (response.status === 401) dispatchEvent(new Event(TOKEN_NEEDED));
  const problem: { detail?: string } = await response.json().catch(() => ({}));
  throw new Refusal(response.status, problem.detail ?? `The daemon answered with status ${response.status}.`);
}

/** The first page, which has the newest. */
export async function listSessions(signal: AbortSignal): Promise<List<Session>> {
  return (await request("v1/sessions", { signal })).json();
}

export async function listExamples(signal: AbortSignal): Promise<List<Example>> {
  return (await request("v1/scenes", { signal })).json();
}

export async function getBlob(path: string, signal?: AbortSignal): Promise<Blob> {
  return (await request(path, { signal: signal ?? null })).blob();
}

export async function getFrame(id: string, index: number, signal: AbortSignal): Promise<Frame> {
  return new Frame(await (await request(`${sessionPath(id)}/frames/${index}`, { signal })).arrayBuffer());
}

export async function runExample(name: string, signal: AbortSignal): Promise<Session> {
  const body = await (await request(examplePath(name), { signal })).text();
  return (await request("v1/sessions", { method: "POST", body, signal })).json();
}
