const COLUMNS = 80;

function inline(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inline).join(", ")}]`;
  if (typeof value !== "object" || value === null) return JSON.stringify(value);
  const entries = Object.entries(value).map(([key, inner]) => `${JSON.stringify(key)}: ${inline(inner)}`);
  return entries.length > 0 ? `{ ${entries.join(", ")} }` : "{}";
}

/** JSON as people lay it out: what fits on a line stays on one. `taken` columns of the first line are in use. */
export function pretty(value: unknown, indent = "", taken = indent.length): string {
  const line = inline(value);
  if (taken + line.length <= COLUMNS || typeof value !== "object" || value === null) return line;
  const deeper = `${indent}  `;
  const lines = Object.entries(value).map(([key, inner]) => {
    const start = Array.isArray(value) ? deeper : `${deeper}${JSON.stringify(key)}: `;
    return start + pretty(inner, deeper, start.length);
  });
  return `${line[0]}\n${lines.join(",\n")}\n${indent}${line.at(-1)}`;
}
