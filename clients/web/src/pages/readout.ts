import { isFlat, type Ledger, type Scene, type Stats } from "../api/types";
import { element } from "../dom";
import { count, litres, newtons, reading } from "../format";

type Row = [label: string, value: string];

const LEDGER: [keyof Ledger, string][] = [
  ["initial", "At the start"],
  ["emitted", "Poured"],
  ["free", "Free"],
  ["absorbed", "Absorbed"],
  ["drained", "Drained"],
];

function section(title: string, rows: Row[]): HTMLElement[] {
  if (rows.length === 0) return [];
  const cells = rows.flatMap(([label, value]) => [element("dt", "", label), element("dd", "", value)]);
  return [element("section", "", element("h2", "", title), element("dl", "", ...cells))];
}

/** A frame's ledger, loads and probes. */
export function readout(stats: Stats, scene: Scene): HTMLElement[] {
  const flat = isFlat(scene);
  const ledger = LEDGER.map(([key, label]): Row => [label, litres(stats.liquid[key], flat)]);
  const loads = Object.entries(stats.cloths).flatMap(([cloth, { pins }]) =>
    Object.entries(pins).map(
      ([pin, { vertices, force }]): Row => [`${cloth} · ${pin}`, vertices > 0 ? newtons(force, flat) : "released"],
    ),
  );
  const forces = Object.entries(stats.obstacles).map(([name, { force }]): Row => [name, newtons(force, flat)]);
  const probes = Object.entries(stats.probes).map(
    ([name, value]): Row => [name, reading(scene.probes?.[name]?.type, value, flat)],
  );
  return [
    ...section("Liquid", [...ledger, ["Particles", count(stats.liquid.particles)]]),
    ...section("Load on pins", loads),
    ...section("Load on obstacles", forces),
    ...section("Probes", probes),
  ];
}
