import type { Vector } from "./api/types";

export function count(value: number): string {
  return Math.round(value).toLocaleString("en");
}

/** A 2D scene's quantities are per metre of depth. */
function quantity(value: number, unit: string, flat: boolean): string {
  const figures = value === 0 || value >= 100 ? count(value) : value.toPrecision(3);
  return `${figures} ${unit}${flat ? "/m" : ""}`;
}

export function litres(cubicMetres: number, flat: boolean): string {
  return quantity(1000 * cubicMetres, "L", flat);
}

export function newtons(force: Vector, flat: boolean): string {
  return quantity(Math.hypot(...force), "N", flat);
}

export function seconds(time: number): string {
  return `${time.toFixed(2)} s`;
}

/** One word for a POSIX shell. */
export function shellWord(text: string): string {
  return /^[\w./:-]+$/.test(text) ? text : `'${text.replaceAll("'", "'\\''")}'`;
}
