import { type Child, element } from "../dom";

export interface Column<T> {
  heading: Child;
  className?: string;
  /** A cell is made again only when this changes, so that it keeps the focus and any open menu. */
  version?(item: T): unknown;
  cell(item: T): Child;
}

interface Row {
  root: HTMLTableRowElement;
  versions: unknown[];
}

/** A table whose rows are updated in place. */
export class Table<T> {
  readonly root: HTMLElement;
  private readonly body = element("tbody", "");
  private rows = new Map<string, Row>();

  constructor(
    private readonly columns: Column<T>[],
    private readonly keyOf: (item: T) => string,
  ) {
    const headings = columns.map(({ heading, className = "" }) => element("th", className, heading));
    this.root = element("table", "", element("thead", "", element("tr", "", ...headings)), this.body);
  }

  show(items: T[]): void {
    const rows = new Map(items.map((item) => [this.keyOf(item), this.updatedRow(item)]));
    for (const [key, { root }] of this.rows) if (!rows.has(key)) root.remove();
    for (const [at, { root }] of [...rows.values()].entries()) {
      const there = this.body.children[at] ?? null;
      if (there !== root) this.body.insertBefore(root, there);
    }
    this.rows = rows;
  }

  private updatedRow(item: T): Row {
    const row = this.rows.get(this.keyOf(item)) ?? this.emptyRow();
    for (const [at, column] of this.columns.entries()) {
      const version = column.version?.(item) ?? null;
      if (version !== row.versions[at]) row.root.cells[at]?.replaceChildren(column.cell(item));
      row.versions[at] = version;
    }
    return row;
  }

  private emptyRow(): Row {
    const cells = this.columns.map(({ className = "" }) => element("td", className));
    return { root: element("tr", "", ...cells), versions: [] };
  }
}
