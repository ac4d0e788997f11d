import { Line3, type Raycaster, Vector3 } from "three";
import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import type { Frame } from "../api/frame";
import type { Dye } from "./dye";
import type { Grabbable, Touch } from "./grab";
import type { Look } from "./look";
import type { Actor, Setting } from "./setting";

/** As a share of the domain's longest side, and in particle spacings: it covers the particles that touch it. */
const LEAST_WIDTH = 0.008;
const WIDTH_SPACINGS = 1.4;

/** A cloth in 2D: a thick line along the front row of its ribbon, over the liquid. */
export class Strip extends Line2 implements Actor, Grabbable {
  private frontRow = new Float32Array();

  constructor(
    override readonly name: string,
    private readonly dye: Dye,
    private readonly setting: Setting,
  ) {
    super(new LineGeometry(), new LineMaterial({ worldUnits: true, transparent: true, depthTest: false }));
    this.material.vertexColors = true;
    this.renderOrder = 1;
    this.frustumCulled = false;
  }

  update(frame: Frame, look: Look): void {
    const ribbon = frame.floats(`cloths.${this.name}.position`);
    const frontRow = ribbon.slice(0, ribbon.length / 2).map((value, index) => (index % 3 === 2 ? 0 : value));
    const spacing = Math.sqrt(frame.stats.liquid.particle_volume);
    this.material.linewidth = Math.max(LEAST_WIDTH * this.setting.span, WIDTH_SPACINGS * spacing);
    this.geometry.dispose(); // setPositions makes new buffers
    this.geometry.setPositions(frontRow);
    this.geometry.setColors(this.dye.colors(frame, look).subarray(0, frontRow.length));
    this.frontRow = frontRow;
  }

  touch({ ray }: Raycaster, reach: number): Touch | undefined {
    const pointer = ray.origin.clone().setZ(0);
    const place = (vertex: number): Vector3 => new Vector3().fromArray(this.frontRow, 3 * vertex);
    let nearest: Touch | undefined;
    for (let start = 0; start + 1 < this.frontRow.length / 3; start++) {
      const segment = new Line3(place(start), place(start + 1));
      const along = segment.closestPointToPointParameter(pointer, true);
      const distance = segment.at(along, new Vector3()).distanceTo(pointer);
      const vertex = start + Math.round(along);
      if (distance < (nearest?.distance ?? reach + this.material.linewidth / 2)) {
        nearest = { cloth: this.name, vertex, point: place(vertex).toArray(), distance };
      }
    }
    return nearest;
  }
}
