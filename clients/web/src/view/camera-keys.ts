import type { CameraRig } from "./camera";

const ORBIT_RADIANS = Math.PI / 24;
const PAN_HEIGHTS = 0.05;
const ZOOM_FACTOR = 1.15;

const ARROWS = new Map<string, [number, number]>([
  ["ArrowLeft", [-1, 0]],
  ["ArrowRight", [1, 0]],
  ["ArrowUp", [0, 1]],
  ["ArrowDown", [0, -1]],
]);

/** Arrows orbit, or pan with Shift and in 2D; + and - zoom; 0 resets. False for any other key. */
export function steerByKey(rig: CameraRig, { key, shiftKey, ctrlKey, altKey, metaKey }: KeyboardEvent): boolean {
  if (ctrlKey || altKey || metaKey) return false;
  const arrow = ARROWS.get(key);
  if (arrow && (shiftKey || !rig.controls.enableRotate)) rig.pan(PAN_HEIGHTS * arrow[0], PAN_HEIGHTS * arrow[1]);
  else if (arrow) rig.orbit(ORBIT_RADIANS * arrow[0], ORBIT_RADIANS * arrow[1]);
  else if (key === "+" || key === "=") rig.zoom(ZOOM_FACTOR);
  else if (key === "-") rig.zoom(1 / ZOOM_FACTOR);
  else if (key === "0") rig.reset();
  else return false;
  return true;
}
