/** A job's table of runs (docs/jobs.md), as rows of text. */

export interface Runs {
  names: string[];
  rows: string[][];
}

export interface Order {
  column: number;
  descending: boolean;
}

export function isParameter(name: string): boolean {
  return name.startsWith("scene.");
}

export function numberIn(cell: string): number | undefined {
  return cell.trim() !== "" && Number.isFinite(Number(cell)) ? Number(cell) : undefined;
}

/** The columns that tell the runs apart: the number, the state, the parameters, and the results that differ. */
export function tellingColumns({ names, rows }: Runs): number[] {
  const differs = (at: number): boolean => new Set(rows.map((row) => row[at]).filter(Boolean)).size > 1;
  const isTelling = (name: string, at: number): boolean =>
    name === "error"
      ? rows.some((row) => row[at])
      : ["run", "state"].includes(name) || isParameter(name) || differs(at);
  return names.flatMap((name, at) => (isTelling(name, at) ? [at] : []));
}

/** Numbers go by their value, and empty cells come last either way. */
export function sortedRows(rows: string[][], { column, descending }: Order): string[][] {
  return [...rows].sort((first, second) => {
    const [a = "", b = ""] = [first[column], second[column]];
    if (a === "" || b === "") return Number(a === "") - Number(b === "");
    const [x, y] = [numberIn(a), numberIn(b)];
    return (descending ? -1 : 1) * (x !== undefined && y !== undefined ? x - y : a.localeCompare(b));
  });
}
