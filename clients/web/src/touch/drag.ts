import type { Scene, WrittenScene } from "../api/types";
import type { Drag, Hit } from "../view/grab";
import { type EditQueue, patchAt } from "./edit-queue";

const PIN = "pointer-drag";

/** The cloth takes this long to reach the pointer, so that a run that is slower than the hand is not jerked. */
const LAG_SECONDS = 0.15;

function pinPath(cloth: string): string[] {
  return ["cloths", cloth, "pins", PIN];
}

/** The cloths that a drag holds. One stays held if the run ended or was forked, or the page closed, in mid-drag. */
export function heldCloths({ cloths = {} }: Scene): string[] {
  return Object.keys(cloths).filter((name) => cloths[name]?.pins?.[PIN] !== undefined);
}

export function withoutDrags(scene: WrittenScene): WrittenScene {
  const free = structuredClone(scene);
  for (const { pins } of Object.values(free.cloths ?? {})) delete pins?.[PIN];
  return free;
}

export function letGo(cloth: string, edits: EditQueue): void {
  edits.push(`release ${cloth}`, patchAt(pinPath(cloth), null));
}

/** Drags a vertex by a pin of its own (docs/edits.md). `now` gives the run's time. */
export function dragCloth(hit: Hit, dimensions: number, now: () => number, edits: EditQueue): Drag {
  const path = pinPath(hit.cloth);
  edits.push("grasp", patchAt(path, { vertices: [hit.vertex], motion: [] }));
  return {
    move(point) {
      const offset = point.slice(0, dimensions).map((value, axis) => value - (hit.point[axis] ?? 0));
      edits.push("drag", patchAt(path, { motion: [{ time: now() + LAG_SECONDS, offset }] }));
    },
    release: () => letGo(hit.cloth, edits),
  };
}
