/** The daemon's apostrophe, before what a spreadsheet would take for a formula: at a cell's start, or after a semicolon. */
const FORMULA_GUARD = /(^|;)'(?=[ "]*[=+\-@＝＋－＠])/g;

/** The rows of a table as the daemon writes it (RFC 4180). */
export function parseCsv(text: string): string[][] {
  const rows: string[][] = [];
  let row: string[] = [];
  for (const [, quoted, plain = "", ending] of text.matchAll(/(?:"([^"]*(?:""[^"]*)*)"|([^,\r\n]*))(,|\r?\n)/g)) {
    row.push((quoted?.replaceAll('""', '"') ?? plain).replace(FORMULA_GUARD, "$1"));
    if (ending === ",") continue;
    rows.push(row);
    row = [];
  }
  return rows;
}
