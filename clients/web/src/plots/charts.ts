/** What is plotted of a frame's stats, and in which units. */

import { isFlat, type Ledger, type Scene, type Stats, type Vector } from "../api/types";
import { LITRES_PER_CUBIC_METRE, perDepth } from "../format";

export interface Reading {
  chart: string;
  unit: string;
  label: string;
  value: number;
}

/** The line that the others of the ledger add up to. */
export const TOTAL = "Supplied";

function ledger({ initial, emitted, free, absorbed, drained }: Ledger, flat: boolean): Reading[] {
  const volumes = { Free: free, Absorbed: absorbed, Drained: drained, [TOTAL]: initial + emitted };
  const unit = perDepth("L", flat);
  return Object.entries(volumes).map(([label, volume]) => {
    return { chart: "Liquid", unit, label, value: LITRES_PER_CUBIC_METRE * volume };
  });
}

function load(chart: string, label: string, force: Vector, flat: boolean): Reading {
  return { chart, unit: perDepth("N", flat), label, value: Math.hypot(...force) };
}

/** One that the scene no longer has, or of an unknown type, has no unit. */
function probe(label: string, type: string | undefined, value: number | Vector, flat: boolean): Reading[] {
  if (Array.isArray(value)) {
    return value.map((part, axis) => ({
      chart: "Position",
      unit: "m",
      label: `${label} · ${"xyz"[axis]}`,
      value: part,
    }));
  }
  if (type === "depth") return [{ chart: "Depth", unit: "m", label, value }];
  if (type === "pressure") return [{ chart: "Pressure", unit: "Pa", label, value }];
  if (type !== "volume") return [{ chart: "Probes", unit: "", label, value }];
  return [{ chart: "Volume", unit: perDepth("L", flat), label, value: LITRES_PER_CUBIC_METRE * value }];
}

export function readingsOf(stats: Stats, scene: Scene): Reading[] {
  const flat = isFlat(scene);
  const hasLiquid = stats.liquid.initial + stats.liquid.emitted > 0 || Object.keys(scene.sources ?? {}).length > 0;
  const cloths = Object.entries(stats.cloths);
  return [
    ...(hasLiquid ? ledger(stats.liquid, flat) : []),
    ...cloths.flatMap(([cloth, { pins }]) =>
      Object.entries(pins).map(([pin, { force }]) => load("Load on pins", `${cloth} · ${pin}`, force, flat)),
    ),
    ...cloths.map(([label, { max_strain }]) => ({
      chart: "Greatest strain",
      unit: "%",
      label,
      value: 100 * max_strain,
    })),
    ...Object.entries(stats.obstacles).map(([name, { force }]) => load("Load on obstacles", name, force, flat)),
    ...Object.entries(stats.probes).flatMap(([name, value]) => probe(name, scene.probes?.[name]?.type, value, flat)),
  ];
}

/** Each series has a value for each frame, or null where that frame lacks it. */
export interface Chart {
  unit: string;
  series: Map<string, (number | null)[]>;
}

/** By title. */
export function chartsOf(frames: Stats[], scene: Scene): Map<string, Chart> {
  const charts = new Map<string, Chart>();
  frames.forEach((stats, index) => {
    for (const { chart: title, unit, label, value } of readingsOf(stats, scene)) {
      const chart: Chart = charts.get(title) ?? { unit, series: new Map() };
      const values = chart.series.get(label) ?? new Array(frames.length).fill(null);
      values[index] = value;
      charts.set(title, chart);
      chart.series.set(label, values);
    }
  });
  const ledgerChart = charts.get("Liquid");
  return ledgerChart ? new Map([["Liquid", ledgerChart], ...charts]) : charts;
}
