import {
  BoxGeometry,
  BufferGeometry,
  CylinderGeometry,
  Float32BufferAttribute,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import type { Surface, Volume } from "../api/types";
import { point } from "./setting";

const SEGMENTS = 48;
/** Faces that meet at more than this get a line between them. */
export const CREASE_DEGREES = 35;

function between(geometry: BufferGeometry, from: Vector3, to: Vector3): BufferGeometry {
  return geometry.translate(...from.clone().lerp(to, 0.5).toArray());
}

/** In scene coordinates. Undefined for a shape that this page does not know. */
export function geometryOf(shape: Volume, surface?: Surface): BufferGeometry | undefined {
  if (surface) {
    const positions = new Float32BufferAttribute(surface.vertices.flat(), 3);
    return new BufferGeometry().setAttribute("position", positions).setIndex(surface.triangles.flat());
  }
  switch (shape.type) {
    case "box": {
      const [min, max] = [point(shape.min), point(shape.max)];
      return between(new BoxGeometry(...max.clone().sub(min).toArray()), min, max);
    }
    case "sphere":
      return new SphereGeometry(shape.radius, SEGMENTS, SEGMENTS / 2).translate(...point(shape.center).toArray());
    case "cylinder": {
      const [from, to] = [point(shape.from), point(shape.to)];
      const turn = new Quaternion().setFromUnitVectors(new Vector3(0, 1, 0), to.clone().sub(from).normalize());
      const upright = new CylinderGeometry(shape.radius, shape.radius, from.distanceTo(to), SEGMENTS);
      return between(upright.applyQuaternion(turn), from, to);
    }
    default:
      return undefined;
  }
}
