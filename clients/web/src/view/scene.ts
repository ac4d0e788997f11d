/** The parts of a resolved scene that only the view reads. */

import type { Scene, Surface, Vector, Volume } from "../api/types";

export interface MotionKey {
  time?: number;
  offset?: Vector;
  rotation?: Vector | number;
}

/** A mesh as the scene gives it. One from a file has no vertices or triangles. */
export interface MeshShape extends Partial<Surface> {
  type: "mesh";
  scale?: number;
  rotation?: Vector;
  offset?: Vector;
}

/** A source, or a sink, which has only a shape. */
export interface Opening {
  shape: Exclude<Volume, { type: "mesh" }> | MeshShape;
  rate?: number;
  velocity?: Vector;
  start?: number;
  stop?: number;
  motion?: MotionKey[];
  pivot?: Vector;
}

export type Fabric = NonNullable<Scene["cloths"]>[string];

export type WetScene = Omit<Scene, "sources"> & {
  liquid?: { viscosity: number };
  fills?: Record<string, unknown>;
  sources?: Record<string, Opening>;
  sinks?: Record<string, Opening>;
};
