import { Line2 } from "three/addons/lines/Line2.js";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineMaterial } from "three/addons/lines/LineMaterial.js";
import type { Frame } from "../api/frame";
import type { Actor, Setting } from "./setting";
import { wetShades } from "./wetness";

/** As a share of the domain's longest side, and in particle spacings: it covers the particles that touch it. */
const LEAST_WIDTH = 0.008;
const WIDTH_SPACINGS = 1.4;

/** A cloth in 2D: a thick line along the front row of its ribbon, over the liquid. */
export class Strip extends Line2 implements Actor {
  constructor(
    private readonly path: string,
    private readonly setting: Setting,
  ) {
    super(new LineGeometry(), new LineMaterial({ color: setting.cloth, worldUnits: true, depthTest: false }));
    this.material.vertexColors = true;
    this.renderOrder = 1;
    this.frustumCulled = false;
  }

  update(frame: Frame): void {
    const ribbon = frame.floats(`${this.path}.position`);
    const frontRow = ribbon.slice(0, ribbon.length / 2).map((value, index) => (index % 3 === 2 ? 0 : value));
    const spacing = Math.sqrt(frame.stats.liquid.particle_volume);
    this.material.linewidth = Math.max(LEAST_WIDTH * this.setting.span, WIDTH_SPACINGS * spacing);
    this.geometry.dispose(); // setPositions makes new buffers
    this.geometry.setPositions(frontRow);
    this.geometry.setColors(wetShades(frame.floats(`${this.path}.wetness`)).subarray(0, frontRow.length));
  }
}
