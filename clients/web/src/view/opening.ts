import {
  BufferGeometry,
  EdgesGeometry,
  Group,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  MeshBasicMaterial,
  Vector3,
} from "three";
import type { Frame } from "../api/frame";
import type { Volume } from "../api/types";
import type { Look } from "./look";
import { poseAt } from "./motion";
import { nozzleOf } from "./nozzle";
import type { MeshShape, Opening, WetScene } from "./scene";
import { type Actor, point, type Setting } from "./setting";
import { CREASE_DEGREES, geometryOf } from "./volume";

const COLORS = { source: { dark: "#5fe0b0", light: "#0f9468" }, sink: { dark: "#ff8f87", light: "#d0433a" } };
const FILL_OPACITY = 0.07;
const LINE_OPACITY = 0.6;
/** A source that is off is this much fainter. */
const IDLE_SHARE = 0.35;

/** A sphere has no creases, so it gets its three great circles. */
function linesOf(shape: Volume, geometry: BufferGeometry): BufferGeometry {
  if (shape.type !== "sphere") return new EdgesGeometry(geometry, CREASE_DEGREES);
  const sides = 48;
  const ends = Array.from({ length: 2 * sides }, (_, end) => (2 * Math.PI * Math.ceil(end / 2)) / sides);
  const circles = ends.map((angle) => new Vector3(Math.cos(angle), Math.sin(angle), 0).multiplyScalar(shape.radius));
  const all = [
    ...circles,
    ...circles.map(({ x, y }) => new Vector3(x, 0, y)),
    ...circles.map(({ x, y }) => new Vector3(0, x, y)),
  ];
  return new BufferGeometry().setFromPoints(all.map((end) => end.add(point(shape.center))));
}

function placed({ vertices, triangles, scale = 1, rotation, offset }: MeshShape): BufferGeometry | undefined {
  const geometry = vertices && triangles && geometryOf({ type: "mesh" }, { vertices, triangles });
  return geometry?.scale(scale, scale, scale).applyMatrix4(poseAt([{ rotation, offset }], new Vector3(), 0));
}

/** Where liquid comes in or goes out: a tinted outline, or a nozzle. */
class Marker extends Group implements Actor {
  private readonly fill: MeshBasicMaterial;
  private readonly line: LineBasicMaterial;
  private readonly turnsAbout: Vector3;

  constructor(
    private readonly source: Opening,
    geometry: BufferGeometry,
    color: string,
    setting: Setting,
  ) {
    super();
    const { flat } = setting;
    const look = { color, transparent: true, depthWrite: false, depthTest: !flat };
    this.fill = new MeshBasicMaterial(look);
    this.line = new LineBasicMaterial(look);
    const nozzle = nozzleOf(source, setting);
    if (nozzle) this.add(nozzle);
    else this.add(new Mesh(geometry, this.fill), new LineSegments(linesOf(source.shape, geometry), this.line));
    if (flat) for (const part of this.children) part.scale.z = 0;
    geometry.computeBoundingBox();
    this.turnsAbout = source.pivot
      ? point(source.pivot)
      : (geometry.boundingBox?.getCenter(new Vector3()) ?? new Vector3());
    this.matrixAutoUpdate = false;
  }

  update({ stats: { time } }: Frame, look: Look): void {
    const { start = 0, stop, rate, motion = [] } = this.source;
    const strength = rate !== 0 && time >= start && time < (stop ?? Infinity) ? 1 : IDLE_SHARE;
    this.visible = look.guides;
    this.fill.opacity = strength * FILL_OPACITY;
    this.line.opacity = strength * LINE_OPACITY;
    this.matrix.copy(poseAt(motion, this.turnsAbout, time));
    this.matrixWorldNeedsUpdate = true;
  }
}

/** The scene's sources and sinks, but for meshes from files, which the stream does not carry. */
export function openingsOf({ sources = {}, sinks = {} }: WetScene, setting: Setting): (Group & Actor)[] {
  const drawn = (all: Record<string, Opening>, { dark, light }: typeof COLORS.sink): Marker[] =>
    Object.values(all).flatMap((source) => {
      const geometry = source.shape.type === "mesh" ? placed(source.shape) : geometryOf(source.shape);
      return geometry ? [new Marker(source, geometry, setting.isDark ? dark : light, setting)] : [];
    });
  return [...drawn(sources, COLORS.source), ...drawn(sinks, COLORS.sink)];
}
