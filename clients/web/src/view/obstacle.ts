import {
  type Box3,
  BoxGeometry,
  BufferGeometry,
  CylinderGeometry,
  DoubleSide,
  EdgesGeometry,
  Float32BufferAttribute,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  type Object3D,
  Plane,
  Quaternion,
  SphereGeometry,
  Vector3,
} from "three";
import type { Frame } from "../api/frame";
import type { Surface, Volume } from "../api/types";
import { type Actor, ink, point, type Setting } from "./setting";

const SEGMENTS = 48;
const CREASE_DEGREES = 35;
/** Finding creases in a larger mesh would hold up the page. */
const MOST_OUTLINED_VERTICES = 50_000;

function between(geometry: BufferGeometry, from: Vector3, to: Vector3): BufferGeometry {
  return geometry.translate(...from.clone().lerp(to, 0.5).toArray());
}

/** In scene coordinates. Undefined for a shape that this page does not know. */
function geometryOf(shape: Volume, surface: Surface | undefined): BufferGeometry | undefined {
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

function wallsOf({ min, max }: Box3): Plane[] {
  return [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)].flatMap((axis) => [
    new Plane(axis, -min.dot(axis)),
    new Plane(axis.clone().negate(), max.dot(axis)),
  ]);
}

/** In 2D: a filled shape over the liquid, outlined so that the thinnest plate shows. */
function silhouette(geometry: BufferGeometry, setting: Setting, clippingPlanes: Plane[]): Object3D[] {
  const look = { color: ink(setting, 0.45), side: DoubleSide, depthTest: false, clippingPlanes };
  const edges = new LineSegments(
    new EdgesGeometry(geometry, CREASE_DEGREES).scale(1, 1, 0),
    new LineBasicMaterial(look),
  );
  const filled = new Mesh(geometry.scale(1, 1, 0), new MeshBasicMaterial(look));
  edges.renderOrder = filled.renderOrder = 1;
  return [filled, edges];
}

/** In 3D: like frosted glass, so that the liquid in a vessel shows. */
function glass(geometry: BufferGeometry, setting: Setting, clippingPlanes: Plane[]): Object3D[] {
  const look = { color: ink(setting, 0.85), transparent: true, depthWrite: false, clippingPlanes };
  const flatShading = !geometry.hasAttribute("normal");
  const body = new Mesh(
    geometry,
    new MeshStandardMaterial({
      ...look,
      opacity: 0.3,
      roughness: 0.4,
      side: DoubleSide,
      flatShading,
      clipShadows: true,
    }),
  );
  body.castShadow = true;
  if (geometry.getAttribute("position").count > MOST_OUTLINED_VERTICES) return [body];
  const creases = new EdgesGeometry(geometry, CREASE_DEGREES);
  return [body, new LineSegments(creases, new LineBasicMaterial({ ...look, opacity: 0.6 }))];
}

/** The part of an obstacle that is inside the domain. */
export class Obstacle extends Group implements Actor {
  constructor(
    private readonly path: string,
    shape: Volume,
    surface: Surface | undefined,
    setting: Setting,
  ) {
    super();
    this.matrixAutoUpdate = false;
    const geometry = geometryOf(shape, surface);
    const walls = wallsOf(setting.box.clone().expandByScalar(setting.span / 500));
    if (geometry) this.add(...(setting.flat ? silhouette : glass)(geometry, setting, walls));
  }

  update(frame: Frame): void {
    this.matrix.fromArray(frame.floats(`${this.path}.transform`)).transpose();
    this.matrixWorldNeedsUpdate = true;
  }
}
