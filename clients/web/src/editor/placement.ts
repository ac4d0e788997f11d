/** Where a mesh goes in a scene. Files come in any unit, and seldom lie where the domain is. */

import { type Box3, Vector3 } from "three";
import type { Vector } from "../api/types";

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
