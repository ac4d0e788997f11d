import type { Drag, Hit } from "../view/grab";
import { type EditQueue, patchAt } from "./edit-queue";

const PIN = "pointer-drag";

/** The cloth takes this long to reach the pointer, so that a run that is slower than the hand is not jerked. */
const LAG_SECONDS = 0.15;

/** Drags a vertex by a pin of its own (docs/edits.md). `now` gives the run's time. */
export function dragCloth(hit: Hit, dimensions: number, now: () => number, edits: EditQueue): Drag {
  const path = ["cloths", hit.cloth, "pins", PIN];
  edits.push("grasp", patchAt(path, { vertices: [hit.vertex], motion: [] }));
  return {
    move(point) {
      const offset = point.slice(0, dimensions).map((value, axis) => value - (hit.point[axis] ?? 0));
      edits.push("drag", patchAt(path, { motion: [{ time: now() + LAG_SECONDS, offset }] }));
    },
    release: () => edits.push("release", patchAt(path, null)),
  };
}
