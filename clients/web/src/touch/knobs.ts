/** What the sliders change in a running scene. */

import { isFlat, type Material, type Pair, type Patch, type Scene, type Source, type Vector } from "../api/types";
import { LITRES_PER_CUBIC_METRE, perDepth } from "../format";
import { patchAt } from "./edit-queue";

export interface Knob {
  label: string;
  unit: string;
  /** A slider reaches further if the scene's own value does. */
  range: [low: number, high: number];
  logarithmic?: boolean;
  value: number;
  patch(value: number): Patch;
}

export interface KnobGroup {
  title: string;
  knobs: Knob[];
  preset?: { value: string; patch(preset: string): Patch };
}

const MOST_WIND = 12;
const MOST_GRAVITY = 20;

const MATERIAL_KNOBS: [keyof Omit<Material, "preset">, Omit<Knob, "value" | "patch">][] = [
  ["density", { label: "Weight", unit: "kg/m²", range: [0.02, 5], logarithmic: true }],
  ["stretch", { label: "Stretch stiffness", unit: "N/m", range: [50, 1e7], logarithmic: true }],
  ["bend", { label: "Bend stiffness", unit: "N·m", range: [1e-7, 1e-2], logarithmic: true }],
  ["permittivity", { label: "Permittivity", unit: "/s", range: [0, 3] }],
  ["loss_coefficient", { label: "Loss coefficient", unit: "", range: [0, 20] }],
  ["absorbency", { label: "Absorbency", unit: "L/m²", range: [0, 3] }],
];

/** A tap that its scene has shut reads 0, and turning it opens it again. */
function tap(name: string, { rate, start, stop = Infinity }: Source, time: number, flat: boolean): Knob {
  const [isEarly, isLate] = [time < start, time >= stop];
  const opening = { ...(isEarly && { start: null }), ...(isLate && { stop: null }) };
  return {
    label: name,
    unit: perDepth("L/s", flat),
    range: [0, 3 * LITRES_PER_CUBIC_METRE * rate || 1],
    value: isEarly || isLate ? 0 : LITRES_PER_CUBIC_METRE * rate,
    patch: (litres) => patchAt(["sources", name], { rate: litres / LITRES_PER_CUBIC_METRE, ...opening }),
  };
}

function components(path: string[], vector: Vector, unit: string, reach: number): Knob[] {
  return vector.map((value, axis) => ({
    label: `Along ${"xyz"[axis]}`,
    unit,
    range: [-reach, reach],
    value,
    patch: (changed) =>
      patchAt(
        path,
        vector.map((old, at) => (at === axis ? changed : old)),
      ),
  }));
}

const meanOf = (pair: Pair): number => (typeof pair === "number" ? pair : (pair[0] + pair[1]) / 2);

/** The warp and the weft keep their ratio. Six figures keep it through many turns, and hide rounding noise. */
function withMean(pair: Pair, mean: number): Pair {
  if (typeof pair === "number" || pair[0] === pair[1]) return mean;
  const scaled = (value: number) => Number(((value * mean) / meanOf(pair)).toPrecision(6));
  return [scaled(pair[0]), scaled(pair[1])];
}

function materialGroup(cloth: string, material: Material): KnobGroup {
  const path = ["cloths", cloth, "material"];
  return {
    title: `Cloth · ${cloth}`,
    preset: { value: material.preset, patch: (preset) => patchAt(path, preset) },
    knobs: MATERIAL_KNOBS.map(([key, knob]) => ({
      ...knob,
      value: meanOf(material[key]),
      patch: (value) => patchAt([...path, key], withMean(material[key], value)),
    })),
  };
}

/** A tap is read at `time`. Wind acts on cloth alone. */
export function knobsOf(scene: Scene, time: number): KnobGroup[] {
  const cloths = Object.entries(scene.cloths ?? {});
  const taps = Object.entries(scene.sources ?? {}).map(([name, source]) => tap(name, source, time, isFlat(scene)));
  const groups = [
    { title: "Taps", knobs: taps },
    { title: "Wind", knobs: cloths.length > 0 ? components(["air", "wind"], scene.air.wind, "m/s", MOST_WIND) : [] },
    { title: "Gravity", knobs: components(["gravity"], scene.gravity, "m/s²", MOST_GRAVITY) },
    ...cloths.map(([name, { material }]) => materialGroup(name, material)),
  ];
  return groups.filter(({ knobs }) => knobs.length > 0);
}
