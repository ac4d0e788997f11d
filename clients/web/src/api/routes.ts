/** The daemon's routes that the dashboard uses. api/openapi.json describes them. */

import { request, send } from "./client";
import { Frame } from "./frame";
import type { Patch, Scene, Session } from "./types";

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

export function editScene(id: string, patch: Patch): Promise<Scene> {
  return send("PATCH", sessionPath(id, "/scene"), JSON.stringify(patch));
}

export async function getFrame(id: string, index: number, signal: AbortSignal): Promise<Frame> {
  const path = sessionPath(id, `/frames/${index}?encoding=compact`);
  return new Frame(await request(path, { signal }, (response) => response.arrayBuffer()));
}

export function putAsset(name: string, file: Blob): Promise<unknown> {
  return send("PUT", `v1/assets/${encodeURIComponent(name)}`, file);
}
