/** The colours of a cloth's vertices. */

import type { Color } from "three";
import type { Frame } from "../api/frame";
import type { Look } from "./look";
import type { Scales } from "./scale";

/** The share of the light that soaked cloth still reflects. */
const SOAKED_BRIGHTNESS = 0.42;
/** Light that goes in and out of wet fibres is coloured more often. */
const SOAKED_DEEPENING = 0.25;

/** As on real cloth, the first dampness shows the most. */
function darkened({ r, g, b }: Color, wetness: Float32Array): Float32Array {
  const colors = new Float32Array(3 * wetness.length);
  wetness.forEach((share, vertex) => {
    const soak = Math.min(share, 1);
    const wet = (dry: number): number => dry * (SOAKED_BRIGHTNESS * dry ** SOAKED_DEEPENING) ** soak;
    colors.set([wet(r), wet(g), wet(b)], 3 * vertex);
  });
  return colors;
}

/** The mean, at each vertex, of the values of the triangles around it. */
export function atVertices(values: Float32Array, triangles: ArrayLike<number>, vertices: number): Float32Array {
  const sums = new Float32Array(vertices);
  const counts = new Uint32Array(vertices);
  for (let corner = 0; corner < triangles.length; corner++) {
    const vertex = triangles[corner] ?? 0;
    sums[vertex] = (sums[vertex] ?? 0) + (values[Math.floor(corner / 3)] ?? 0);
    counts[vertex] = (counts[vertex] ?? 0) + 1;
  }
  return sums.map((sum, vertex) => sum / (counts[vertex] || 1));
}

export class Dye {
  private triangles?: Int32Array;

  constructor(
    private readonly path: string,
    private readonly color: Color,
    private readonly scales: Scales,
  ) {}

  /** Linear red, green and blue for each vertex. */
  colors(frame: Frame, look: Look): Float32Array {
    const { path, scales } = this;
    this.triangles ??= frame.integers(`${path}.triangles`).slice();
    const wetness = frame.floats(`${path}.wetness`);
    if (look.cloth === "plain") return darkened(this.color, wetness);
    if (look.cloth === "wetness") return scales.wetness.paint(wetness);
    return scales.tension.paint(atVertices(frame.floats(`${path}.tension`), this.triangles, wetness.length));
  }
}
