import { sessionAddress } from "../addresses";
import { type Child, element, link, setText } from "../dom";
import { count } from "../format";
import { stateBadge } from "../ui/badge";
import { button, Choice } from "../ui/controls";
import { type Column, Table } from "../ui/table";
import { isParameter, numberIn, type Order, type Runs, sortedRows, tellingColumns } from "./runs";

const ROWS_AT_A_TIME = 100;
const RESULT_FIGURES = 4;

function result(cell: string): string {
  const value = numberIn(cell);
  return value === undefined || Number.isInteger(value) ? cell : String(Number(value.toPrecision(RESULT_FIGURES)));
}

/** A job's runs, with their parameters and results. A click on a heading sorts by it. */
export class RunTable {
  readonly root: HTMLElement;
  private readonly holder = element("div", "panel runs");
  private readonly more = button("", () => this.showMore());
  private runs: Runs = { names: [], rows: [] };
  private order: Order = { column: 0, descending: false };
  private showsAll = false;
  private mostRows = ROWS_AT_A_TIME;
  private table?: Table<string[]>;
  private layout = "";
  private sorters = new Map<number, HTMLElement>();

  constructor(private readonly sessions: string[]) {
    const columns = new Choice("Columns", { differing: "Results that differ", all: "All results" }, (chosen) => {
      this.showsAll = chosen === "all";
      this.draw();
    });
    columns.show("differing");
    const note = element("small", "", "Results are those of each run's last frame, in SI units.");
    this.root = element("div", "run-table", element("div", "page-head", columns.root, note), this.holder, this.more);
  }

  show(runs: Runs): void {
    this.runs = runs;
    this.draw();
  }

  private showMore(): void {
    this.mostRows += ROWS_AT_A_TIME;
    this.draw();
  }

  private sortBy(column: number): void {
    this.order = { column, descending: column === this.order.column && !this.order.descending };
    this.draw();
  }

  private draw(): void {
    const { runs, order } = this;
    this.layOut(this.showsAll ? [...runs.names.keys()] : tellingColumns(runs));
    this.table?.show(sortedRows(runs.rows, order).slice(0, this.mostRows));
    for (const [at, sorter] of this.sorters) {
      const direction = order.descending ? "descending" : "ascending";
      sorter.parentElement?.setAttribute("aria-sort", at === order.column ? direction : "none");
    }
    this.more.hidden = runs.rows.length <= this.mostRows;
    setText(this.more, `Show more of the ${count(runs.rows.length)} runs`);
  }

  private layOut(shown: number[]): void {
    const layout = JSON.stringify(shown.map((at) => [at, this.runs.names[at]]));
    if (layout === this.layout) return;
    this.layout = layout;
    this.sorters = new Map();
    this.table = new Table(
      shown.map((at) => this.column(at)),
      ([run = ""]) => run,
    );
    this.holder.replaceChildren(this.table.root);
  }

  private column(at: number): Column<string[]> {
    const name = this.runs.names[at] ?? "";
    const heading = button("plain", () => this.sortBy(at), name.replace(/^scene\./, ""));
    const className = isParameter(name) ? "parameter" : ["run", "state", "error"].includes(name) ? name : "";
    this.sorters.set(at, heading);
    return { heading, className, version: (row) => row[at], cell: (row) => this.cell(name, row[at] ?? "") };
  }

  private cell(name: string, text: string): Child {
    if (name === "run") return link(sessionAddress(this.sessions[Number(text)] ?? ""), "", `Run ${text}`);
    if (name === "state") return stateBadge(text);
    return isParameter(name) ? text : result(text);
  }
}
