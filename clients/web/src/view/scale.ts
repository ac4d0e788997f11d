import { Color } from "three";

/** `colors` are CSS colours, evenly spaced from `low` to `high`. */
export interface Legend {
  title: string;
  unit: string;
  low: number;
  high: number;
  colors: string[];
}

/** The few values above this share would flatten all the others, so they are left off the top of the scale. */
const SHARE_COVERED = 0.98;
const MOST_SAMPLES = 2000;
/** A scale shrinks only when it is this many times too long, so that colours keep their meaning between frames. */
const SLACK = 4;

/** The least of 1, 2 and 5 times a power of ten that is not under `value`. */
function roundUp(value: number): number {
  const power = 10 ** Math.floor(Math.log10(value));
  return Number((power * ([1, 2, 5].find((factor) => value <= factor * power) ?? 10)).toPrecision(1));
}

function nearTop(values: Float32Array): number {
  const stride = Math.ceil(values.length / MOST_SAMPLES);
  const sample = Float32Array.from({ length: Math.floor(values.length / stride) }, (_, at) => values[at * stride] ?? 0);
  return sample.sort()[Math.floor(SHARE_COVERED * sample.length)] ?? 0;
}

/** Colours for a quantity, from 0 up to a round number that follows its values. */
export class Scale {
  readonly stops: Color[];
  high: number;

  constructor(
    private readonly title: string,
    private readonly unit: string,
    private readonly colors: string[],
    private readonly leastHigh: number,
  ) {
    this.stops = colors.map((color) => new Color(color));
    this.high = roundUp(leastHigh);
  }

  fit(groups: Float32Array[]): void {
    const top = Math.max(this.leastHigh, ...groups.map(nearTop));
    if (top > this.high || top < this.high / SLACK) this.high = roundUp(top);
  }

  /** Linear red, green and blue for each value. */
  paint(values: Float32Array): Float32Array {
    const { stops } = this;
    const painted = new Float32Array(3 * values.length);
    const color = new Color();
    values.forEach((value, index) => {
      const place = Math.min(Math.max(value / this.high, 0), 1) * (stops.length - 1);
      const [below = color, above = color] = [stops[Math.floor(place)], stops[Math.ceil(place)]];
      color.lerpColors(below, above, place % 1).toArray(painted, 3 * index);
    });
    return painted;
  }

  legend(): Legend {
    return { title: this.title, unit: this.unit, low: 0, high: this.high, colors: [...this.colors] };
  }
}

export type Scales = Record<"speed" | "wetness" | "tension", Scale>;

/** Each runs steadily from dark to light or back, so it can be read without telling hues apart. */
export function createScales(): Scales {
  return {
    speed: new Scale("Speed", "m/s", ["#1747b5", "#1583dd", "#2fbfe8", "#9fe8e4", "#fff6c9"], 0.1),
    wetness: new Scale("Wetness", "", ["#f3e6c4", "#a5d6b7", "#41aec4", "#2467ad", "#1b2a78"], 1),
    tension: new Scale("Tension", "N/m", ["#35307d", "#8a3596", "#d9506a", "#f9973f", "#fbec8a"], 0.1),
  };
}
