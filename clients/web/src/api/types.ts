/** The parts of the daemon's JSON that the dashboard reads. api/ describes the whole. */

/** Three numbers, or two in a 2D scene. */
export type Vector = number[];

export interface List<T> {
  items: T[];
  next: string | null;
}

export interface Session {
  id: string;
  name: string;
  state: string;
  frame: number;
  time: number;
  record: boolean;
  /** null for a scene without a duration. */
  last_frame: number | null;
  error?: string;
}

export interface Example {
  name: string;
  title?: string;
  description?: string;
}

/** A resolved scene, in which defaults are written out. */
export interface Scene {
  domain: { size: Vector; origin: Vector };
  time: { fps: number };
  cloths?: Record<string, { shape: ClothShape }>;
  obstacles?: Record<string, { shape: Volume }>;
  probes?: Record<string, { type: string }>;
  view?: {
    camera?: { position?: Vector; target?: Vector };
    colors?: { liquid?: string; cloth?: string; background?: string };
  };
}

export type Volume =
  | { type: "box"; min: Vector; max: Vector }
  | { type: "sphere"; center: Vector; radius: number }
  | { type: "cylinder"; from: Vector; to: Vector; radius: number }
  | { type: "mesh" };

/** A mesh obstacle where it starts. */
export interface Surface {
  vertices: Vector[];
  triangles: number[][];
}

/** The first event of a stream. */
export interface Hello {
  session: Session;
  scene: Scene;
  obstacles: Record<string, Surface>;
}

export interface ClothShape {
  type: string;
  u?: Vector;
  v?: Vector;
}

/** Volumes are m³ and forces N; in 2D, per metre of depth. */
export interface Stats {
  frame: number;
  time: number;
  liquid: Ledger & { particles: number; particle_volume: number };
  cloths: Record<string, { pins: Record<string, { vertices: number; force: Vector }> }>;
  obstacles: Record<string, { force: Vector }>;
  probes: Record<string, number | Vector>;
}

export interface Ledger {
  initial: number;
  emitted: number;
  free: number;
  absorbed: number;
  drained: number;
}

export function isFlat(scene: Scene): boolean {
  return scene.domain.size.length === 2;
}
