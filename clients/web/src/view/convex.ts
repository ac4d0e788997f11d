import { Plane, Vector3 } from "three";
import type { Surface } from "../api/types";
import { point } from "./setting";

/** Every vertex is tried against every face, so a larger mesh is taken not to be convex. */
const MOST_TRIALS = 2_000_000;
/** As a share of the mesh's size. */
const TOLERANCE = 1e-4;

function isClosed(triangles: number[][]): boolean {
  const unpaired = new Set<string>();
  for (const [a = 0, b = 0, c = 0] of triangles) {
    for (const ends of [
      [a, b],
      [b, c],
      [c, a],
    ]) {
      const edge = ends.sort().join();
      if (!unpaired.delete(edge)) unpaired.add(edge);
    }
  }
  return unpaired.size === 0;
}

/** Such a mesh has no hollow for liquid to be hidden in. */
export function isConvexSolid({ vertices, triangles }: Surface): boolean {
  if (vertices.length * triangles.length > MOST_TRIALS || !isClosed(triangles)) return false;
  const points = vertices.map(point);
  const at = (vertex = 0): Vector3 => points[vertex] ?? new Vector3();
  const slack = TOLERANCE * Math.max(...points.map((other) => other.distanceTo(at(0))));
  return triangles.every(([a, b, c]) => {
    const face = new Plane().setFromCoplanarPoints(at(a), at(b), at(c));
    const heights = points.map((other) => face.distanceToPoint(other));
    return heights.every((height) => height < slack) || heights.every((height) => height > -slack);
  });
}
