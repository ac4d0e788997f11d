/** The parts of a resolved scene that only the view reads. */

import type { Scene, Vector, Volume } from "../api/types";

export interface MotionKey {
  time?: number;
  offset?: Vector;
  rotation?: Vector | number;
}

/** A source, or a sink, which has only a shape. */
export interface Opening {
  shape: Volume;
  rate?: number;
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
