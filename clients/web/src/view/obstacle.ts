import {
  type Box3,
  BufferGeometry,
  DoubleSide,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineLoop,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  MeshStandardMaterial,
  type Object3D,
  Plane,
  Vector3,
} from "three";
import type { Frame } from "../api/frame";
import type { Surface, Volume } from "../api/types";
import { isConvexSolid } from "./convex";
import { LAYER } from "./layers";
import { type Actor, ink, point, type Setting } from "./setting";
import { CREASE_DEGREES, geometryOf } from "./volume";

/** Finding creases in a larger mesh would hold up the page. */
const MOST_OUTLINED_VERTICES = 50_000;
/** A box whose least side is under this share of its middle one is a plate. */
const PLATE_RATIO = 0.25;
const OUTLINE_DIRECTIONS = 96;

function wallsOf({ min, max }: Box3): Plane[] {
  return [new Vector3(1, 0, 0), new Vector3(0, 1, 0), new Vector3(0, 0, 1)].flatMap((axis) => [
    new Plane(axis, -min.dot(axis)),
    new Plane(axis.clone().negate(), max.dot(axis)),
  ]);
}

/** A vessel, or a plate that may be the wall of one. */
function mayHoldLiquid(shape: Volume, surface: Surface | undefined): boolean {
  if (surface) return !isConvexSolid(surface);
  if (shape.type !== "box") return false;
  const [least = 0, middle = 0] = [...point(shape.max).sub(point(shape.min))].sort((a, b) => a - b);
  return least < PLATE_RATIO * middle;
}

/** In 2D: a filled shape over the liquid, outlined so that the thinnest plate shows. */
function silhouette(geometry: BufferGeometry, setting: Setting, clippingPlanes: Plane[]): Object3D[] {
  const look = { color: ink(setting, 0.45), side: DoubleSide, transparent: true, depthTest: false, clippingPlanes };
  const edges = new LineSegments(
    new EdgesGeometry(geometry, CREASE_DEGREES).scale(1, 1, 0),
    new LineBasicMaterial(look),
  );
  const filled = new Mesh(geometry.scale(1, 1, 0), new MeshBasicMaterial(look));
  edges.renderOrder = filled.renderOrder = 1;
  return [filled, edges];
}

/** In 2D: the outline of a shell. Every 2D shape is convex, so its furthest vertex in each direction is on that line. */
function outline(geometry: BufferGeometry, setting: Setting, clippingPlanes: Plane[]): Object3D[] {
  const positions = geometry.getAttribute("position");
  const vertices = Array.from({ length: positions.count }, (_, at) => point([positions.getX(at), positions.getY(at)]));
  const corners = Array.from({ length: OUTLINE_DIRECTIONS }, (_, at) => {
    const angle = (2 * Math.PI * at) / OUTLINE_DIRECTIONS;
    const way = point([Math.cos(angle), Math.sin(angle)]);
    return vertices.reduce((furthest, vertex) => (vertex.dot(way) > furthest.dot(way) ? vertex : furthest));
  });
  const look = { color: ink(setting, 0.7), transparent: true, depthTest: false, clippingPlanes };
  const line = new LineLoop(new BufferGeometry().setFromPoints(corners), new LineBasicMaterial(look));
  line.renderOrder = 1;
  return [line];
}

function matte(geometry: BufferGeometry, setting: Setting, clippingPlanes: Plane[]): MeshStandardMaterial {
  return new MeshStandardMaterial({
    color: setting.isDark ? "#8d99a8" : "#b4bcc6",
    roughness: 0.55,
    side: DoubleSide,
    flatShading: !geometry.hasAttribute("normal"),
    clippingPlanes,
    clipShadows: true,
  });
}

function stone(geometry: BufferGeometry, setting: Setting, clippingPlanes: Plane[]): Object3D[] {
  const body = new Mesh(geometry, matte(geometry, setting, clippingPlanes));
  body.castShadow = body.receiveShadow = true;
  body.layers.enable(LAYER.solid);
  return [body];
}

/** Frosted, so that the liquid in a vessel shows. */
function glass(geometry: BufferGeometry, setting: Setting, clippingPlanes: Plane[]): Object3D[] {
  const look = { color: ink(setting, setting.isDark ? 0.85 : 0.5), transparent: true, depthWrite: false };
  const body = new Mesh(geometry, matte(geometry, setting, clippingPlanes));
  body.material.setValues({ ...look, opacity: 0.3 });
  if (geometry.getAttribute("position").count > MOST_OUTLINED_VERTICES) return [body];
  const creases = new EdgesGeometry(geometry, CREASE_DEGREES);
  return [body, new LineSegments(creases, new LineBasicMaterial({ ...look, opacity: 0.6, clippingPlanes }))];
}

/** The part of an obstacle that is inside the domain. */
export class Obstacle extends Group implements Actor {
  constructor(
    private readonly path: string,
    shape: Volume,
    surface: Surface | undefined,
    isShell: boolean,
    setting: Setting,
  ) {
    super();
    this.matrixAutoUpdate = false;
    const geometry = geometryOf(shape, surface);
    const walls = wallsOf(setting.box.clone().expandByScalar(setting.span / 500));
    const inDepth = isShell || (setting.isWet && mayHoldLiquid(shape, surface)) ? glass : stone;
    const inPlane = isShell ? outline : silhouette;
    if (geometry) this.add(...(setting.flat ? inPlane : inDepth)(geometry, setting, walls));
  }

  update(frame: Frame): void {
    this.matrix.fromArray(frame.floats(`${this.path}.transform`)).transpose();
    this.matrixWorldNeedsUpdate = true;
  }
}
