import { MathUtils, Matrix4, Vector3 } from "three";
import type { MotionKey } from "./scene";
import { point } from "./setting";

/** Axis times angle, in degrees. In 2D it is one angle, about z. */
function turnOf({ rotation = 0 }: MotionKey): Vector3 {
  return typeof rotation === "number" ? new Vector3(0, 0, rotation) : point(rotation);
}

/** Takes a thing from where it was at time 0 to where its keys have it: linear between them, and held after the last. */
export function poseAt(keys: MotionKey[], pivot: Vector3, time: number): Matrix4 {
  const from = keys.filter((key) => (key.time ?? 0) <= time).at(-1) ?? {};
  const to = keys.find((key) => (key.time ?? 0) > time);
  const share = to ? MathUtils.inverseLerp(from.time ?? 0, to.time ?? 0, time) : 0;
  const offset = point(from.offset ?? [0, 0]).lerp(point(to?.offset ?? [0, 0]), share);
  const turn = turnOf(from).lerp(turnOf(to ?? {}), share);
  const pose = new Matrix4().makeRotationAxis(turn.clone().normalize(), MathUtils.degToRad(turn.length()));
  return pose.setPosition(offset.add(pivot).sub(pivot.clone().applyMatrix4(pose)));
}
