/** Where a mesh goes in a scene. Files come in any unit, and seldom lie where the domain is. */

import { Box3, Vector3 } from "three";
import type { Vector } from "../api/types";

/** The layout of a binary STL, in bytes. */
const STL = { countAt: 80, header: 84, triangle: 50, vector: 12 };
/** A vertex of an OBJ, or of an STL in text. */
const VERTEX_LINE = /^[ \t]*(?:v|vertex)[ \t]+(\S+)[ \t]+(\S+)[ \t]+(\S+)/gim;

/** Shares of the domain: the most that a mesh keeps its size at, what a larger one shrinks to, and a cloth's top. */
const SHARES = { most: 0.9, shrunk: 0.4, clothTop: 0.95 };
const SCALE_FIGURES = 2;
/** Enough that rounding leaves no gap to speak of between an obstacle and the floor. */
const OFFSET_FIGURES = 4;

export type Role = "obstacles" | "cloths";

export interface Placement {
  scale: number;
  offset?: Vector;
}

function* verticesOf(file: ArrayBuffer): Generator<Vector> {
  const view = new DataView(file);
  const triangles = file.byteLength >= STL.header ? view.getUint32(STL.countAt, true) : 0;
  const end = STL.header + STL.triangle * triangles;
  if (triangles === 0 || end > file.byteLength) {
    for (const line of new TextDecoder().decode(file).matchAll(VERTEX_LINE)) yield line.slice(1).map(Number);
    return;
  }
  for (let start = STL.header; start < end; start += STL.triangle) {
    for (const corner of [1, 2, 3]) {
      yield [0, 1, 2].map((axis) => view.getFloat32(start + STL.vector * corner + 4 * axis, true));
    }
  }
}

/** Of an OBJ or STL file. It is empty if there is no vertex to be read: the daemon says what is wrong with a file. */
export function boundsOf(file: ArrayBuffer): Box3 {
  const [bounds, point] = [new Box3(), new Vector3()];
  for (const vertex of verticesOf(file)) {
    if (vertex.every(Number.isFinite)) bounds.expandByPoint(point.fromArray(vertex));
  }
  return bounds;
}

/** A mesh that lies in the domain stays. Any other is centred: an obstacle on the floor, and a cloth near the top. */
export function placementOf(mesh: Box3, domain: Box3, role: Role): Placement {
  if (mesh.isEmpty() || domain.isEmpty() || domain.containsBox(mesh)) return { scale: 1 };
  const room = domain.getSize(new Vector3());
  const share = Math.max(...mesh.getSize(new Vector3()).divide(room));
  const scale = share <= SHARES.most ? 1 : Number((SHARES.shrunk / share).toPrecision(SCALE_FIGURES));
  const offset = domain.getCenter(new Vector3()).addScaledVector(mesh.getCenter(new Vector3()), -scale);
  offset.y = domain.min.y + (role === "cloths" ? SHARES.clothTop * room.y - scale * mesh.max.y : -scale * mesh.min.y);
  const decimals = Math.max(OFFSET_FIGURES - Math.floor(Math.log10(Math.min(...room))), 0);
  return { scale, offset: offset.toArray().map((part) => Number(part.toFixed(decimals))) };
}
