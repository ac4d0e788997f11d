import { DoubleSide, LatheGeometry, Mesh, MeshStandardMaterial, Quaternion, Vector2, Vector3 } from "three";
import { LAYER } from "./layers";
import type { Opening } from "./scene";
import { point, type Setting } from "./setting";

/** A source whose radius is over this share of the domain is a shower, not a jet. */
const WIDEST = 0.1;
/** The cosine of the angle within which a jet counts as along its cylinder. */
const ALIGNED = 0.95;
/** Half of the outline, in the source's radii: out from its axis, and back from the mouth. */
const PROFILE = [
  [1.1, 0.3],
  [1.1, 0],
  [1.25, 0],
  [1.3, 0.06],
  [1.3, 1.6],
  [1.26, 1.75],
  [0.85, 2.4],
  [0.8, 2.55],
  [0.8, 4.5],
  [0, 4.5],
] as const;
const SEGMENTS = 40;

interface Jet {
  mouth: Vector3;
  radius: number;
}

function jetOf({ shape }: Opening, direction: Vector3): Jet | undefined {
  if (shape.type === "sphere") {
    return { mouth: point(shape.center).addScaledVector(direction, shape.radius / 2), radius: shape.radius };
  }
  if (shape.type !== "cylinder") return undefined;
  const along = point(shape.to).sub(point(shape.from)).normalize().dot(direction);
  if (Math.abs(along) < ALIGNED) return undefined;
  return { mouth: point(along > 0 ? shape.to : shape.from), radius: shape.radius };
}

/** A spout round a source that makes a round jet, which would otherwise start from nothing in mid-air. */
export function nozzleOf(source: Opening, { flat, span, isDark }: Setting): Mesh | undefined {
  const direction = point(source.velocity ?? [0, 0, 0]).normalize();
  const jet = flat || direction.lengthSq() === 0 ? undefined : jetOf(source, direction);
  if (!jet || jet.radius > WIDEST * span) return undefined;
  const outline = PROFILE.map(([out, back]) => new Vector2(out, back).multiplyScalar(jet.radius));
  const geometry = new LatheGeometry(outline, SEGMENTS)
    .applyQuaternion(new Quaternion().setFromUnitVectors(new Vector3(0, -1, 0), direction))
    .translate(...jet.mouth.toArray());
  const color = isDark ? "#8d99a8" : "#a3adb9";
  const nozzle = new Mesh(geometry, new MeshStandardMaterial({ color, roughness: 0.3, side: DoubleSide }));
  nozzle.castShadow = true;
  nozzle.layers.enable(LAYER.solid);
  return nozzle;
}
