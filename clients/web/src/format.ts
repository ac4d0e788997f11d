import type { Vector } from "./api/types";

export function count(value: number): string {
  return Math.round(value).toLocaleString("en");
}

function figures(value: number): string {
  return value === 0 || Math.abs(value) >= 100 ? count(value) : value.toPrecision(3);
}

/** A 2D scene's quantities are per metre of depth. */
function quantity(value: number, unit: string, flat: boolean): string {
  return `${figures(value)} ${unit}${flat ? "/m" : ""}`;
}

export function litres(cubicMetres: number, flat: boolean): string {
  return quantity(1000 * cubicMetres, "L", flat);
}

export function newtons(force: Vector, flat: boolean): string {
  return quantity(Math.hypot(...force), "N", flat);
}

/** A probe's value. One of an unknown type has no unit. */
export function reading(type: string | undefined, value: number | Vector, flat: boolean): string {
  if (type === "volume") return litres(Number(value), flat);
  const unit = type === "pressure" ? " Pa" : type === "depth" || type === "vertex" ? " m" : "";
  return [value].flat().map(figures).join(", ") + unit;
}

export function seconds(time: number): string {
  return `${time.toFixed(2)} s`;
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
