/** Numbers and names, as people read them. */

export const LITRES_PER_CUBIC_METRE = 1000;

export function count(value: number): string {
  return Math.round(value).toLocaleString("en");
}

export function counted(value: number, noun: string, plural = `${noun}s`): string {
  return `${count(value)} ${value === 1 ? noun : plural}`;
}

/** Three figures, or a whole number. */
export function figures(value: number): string {
  if (value === 0 || Math.abs(value) >= 99.95) return count(value);
  return Math.abs(value) < 1e-4 ? value.toExponential(1) : value.toPrecision(3);
}

/** A 2D scene's volumes, rates and forces are per metre of depth. */
export function perDepth(unit: string, flat: boolean): string {
  return flat ? `${unit}/m` : unit;
}

/** With enough decimals to tell one frame from the next. */
export function seconds(time: number, fps = 1): string {
  return `${time.toFixed(Math.max(2, Math.ceil(Math.log10(fps))))} s`;
}

export function bytes(size: number): string {
  const power = Math.min(Math.floor(Math.log10(Math.max(size, 1)) / 3), 4);
  return `${Number(figures(size / 1000 ** power).replace(",", ""))} ${["B", "kB", "MB", "GB", "TB"][power]}`;
}

export function titleOf({ name, job }: { name: string; job?: string }): string {
  return name.trim() || (job === undefined ? "Untitled" : `A run of job ${job}`);
}

/** Letters and digits of any script, joined by hyphens, so that every file system takes it. */
export function fileStem(title: string): string {
  const words = title.toLowerCase().match(/[\p{L}\p{M}\p{N}]+/gu) ?? ["drench"];
  return [...words.join("-")].slice(0, 48).join("");
}
