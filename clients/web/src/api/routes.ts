/** The daemon's routes that the dashboard uses. api/openapi.json describes them. */

import { getJson, request, send } from "./client";
import { Frame } from "./frame";
import type { Finding, Patch, Scene, Session, WrittenScene } from "./types";

export function sessionPath(id: string, rest = ""): string {
  return `v1/sessions/${encodeURIComponent(id)}${rest}`;
}

export function jobPath(id: string, rest = ""): string {
  return `v1/jobs/${encodeURIComponent(id)}${rest}`;
}

export function examplePath(name: string): string {
  return `v1/scenes/${encodeURIComponent(name)}`;
}

export function createSession(scene: string, query = ""): Promise<Session> {
  return send("POST", `v1/sessions${query}`, scene);
}

export function command(id: string, verb: "pause" | "resume" | "step"): Promise<Session> {
  return send("POST", sessionPath(id, `/${verb}`));
}

export function fork(id: string, frame?: number): Promise<Session> {
  return send("POST", sessionPath(id, frame === undefined ? "/fork" : `/fork?frame=${frame}`));
}

/** What to edit or run again. In the resolved scene every value is written out, and so overrides any new preset. */
export function getWrittenScene(id: string, signal?: AbortSignal): Promise<WrittenScene> {
  return getJson(sessionPath(id, "/scene?form=written"), signal);
}

export function editScene(id: string, patch: Patch): Promise<{ scene: Scene; warnings: Finding[] }> {
  return request(sessionPath(id, "/scene"), { method: "PATCH", body: JSON.stringify(patch) }, async (response) => ({
    scene: await response.json(),
    warnings: JSON.parse(decodeURIComponent(response.headers.get("Drench-Warnings") ?? "[]")),
  }));
}

export async function getFrame(id: string, index: number, signal: AbortSignal): Promise<Frame> {
  const path = sessionPath(id, `/frames/${index}?encoding=compact`);
  return new Frame(await request(path, { signal }, (response) => response.arrayBuffer()));
}
