/** The parts of the daemon's JSON that the dashboard reads. api/ describes the whole. */

/** Three numbers, or two in a 2D scene. */
export type Vector = number[];

export interface List<T> {
  items: T[];
  next: string | null;
}

/** How far a run has got. */
export interface Progress {
  state: string;
  frame: number;
  error?: string;
}

export interface Session extends Progress {
  id: string;
  name: string;
  time: number;
  record: boolean;
  /** What holds the run up, such as an outside reader of its recording. */
  waiting_for?: string;
  /** null for a scene without a duration. */
  last_frame: number | null;
  created: string;
  links: { embed: string };
  /** The job that it is a run of. */
  job?: string;
}

export interface Job {
  id: string;
  name: string;
  state: string;
  waiting_for?: string;
  created: string;
  runs: number;
  counts: Record<string, number>;
  frames: number;
  total_frames: number;
  sessions?: string[];
}

/** A mistake or a warning, at a JSON Pointer. */
export interface Finding {
  pointer: string;
  detail: string;
}

export interface RunSize {
  cells: number;
  particles: number;
  cloth_vertices: number;
  memory_bytes: number;
  frames: number | null;
}

export type Validation = { warnings: Finding[] } & (
  | { size: RunSize }
  | { runs: number; total_frames: number; memory_bytes: number }
);

/** A JSON Merge Patch. */
export type Patch = Record<string, unknown>;

export interface Example {
  name: string;
  title?: string;
  description?: string;
}

/** A resolved scene, in which defaults are written out. */
export interface Scene {
  domain: { size: Vector; origin: Vector };
  time: { fps: number };
  gravity: Vector;
  air: { wind: Vector };
  sources?: Record<string, Source>;
  cloths?: Record<string, { shape: ClothShape; material: Material; pins?: Record<string, unknown> }>;
  obstacles?: Record<string, { shape: Volume; solid?: boolean }>;
  probes?: Record<string, { type: string }>;
  view?: {
    camera?: { position?: Vector; target?: Vector };
    colors?: { liquid?: string; cloth?: string; background?: string };
  };
}

/** A scene as its user wrote it, with the live edits so far. */
export interface WrittenScene {
  time?: { duration?: number };
  cloths?: Record<string, { pins?: Record<string, unknown> }>;
}

export interface Source {
  shape: Volume;
  rate: number;
  start: number;
  stop?: number;
}

/** One number for both directions of the weave, or one for each. */
export type Pair = number | [warp: number, weft: number];

export interface Material {
  preset: string;
  density: number;
  stretch: Pair;
  bend: Pair;
  permittivity: number;
  loss_coefficient: number;
  absorbency: number;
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
  cloths: Record<string, { max_strain: number; pins: Record<string, { vertices: number; force: Vector }> }>;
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
