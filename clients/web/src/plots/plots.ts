import type { Scene, Stats } from "../api/types";
import { element } from "../dom";
import { throttled } from "../throttle";
import { type Chart, chartsOf, readingsOf } from "./charts";
import { History } from "./history";
import { Plot } from "./plot";

const REDRAW_MILLISECONDS = 200;
const MOST_SERIES = 12;

/** A session's charts, which follow its timeline. */
export class Plots {
  readonly root = element("div", "plots");
  private readonly history = new History();
  private readonly plots = new Map<string, Plot>();
  private shown?: Stats;
  private readonly redraw: () => void;

  /** `duration` is 0 for a run without end. */
  constructor(
    private readonly scene: () => Scene,
    private readonly duration: number,
    private readonly seek: (time: number) => void,
    signal: AbortSignal,
  ) {
    this.redraw = throttled(() => this.draw(), REDRAW_MILLISECONDS, signal);
    const resizing = new ResizeObserver(() => this.redraw());
    resizing.observe(this.root);
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", () => this.redraw(), { signal });
    signal.addEventListener("abort", () => {
      resizing.disconnect();
      for (const plot of this.plots.values()) plot.dispose();
    });
  }

  append(stats: Stats): void {
    this.history.append(stats);
    this.redraw();
  }

  fill(recorded: Stats[]): void {
    this.history.fill(recorded);
    this.redraw();
  }

  show(stats: Stats): void {
    this.shown = stats;
    const readings = readingsOf(stats, this.scene());
    for (const [title, plot] of this.plots) {
      const own = readings.filter(({ chart }) => chart === title);
      plot.point(stats.time, new Map(own.map(({ label, value }) => [label, value])));
    }
  }

  private draw(): void {
    if (this.root.clientWidth === 0) return;
    const times = this.history.frames.map(({ time }) => time);
    const charts = chartsOf(this.history.frames, this.scene());
    const plots = [...charts].map(([title, chart]) => ({ plot: this.plotOf(title, chart), chart }));
    const roots = plots.map(({ plot }) => plot.root);
    const { children } = this.root;
    if (roots.length !== children.length || roots.some((root, at) => root !== children[at])) {
      this.root.replaceChildren(...roots);
    }
    for (const { plot, chart } of plots) {
      plot.draw(times, [...chart.series.values()].slice(0, MOST_SERIES), this.duration || (times.at(-1) ?? 0));
    }
    if (this.shown) this.show(this.shown);
  }

  /** An edit can add a pin or a probe, and its chart is then made anew. */
  private plotOf(title: string, { unit, series }: Chart): Plot {
    const labels = [...series.keys()].slice(0, MOST_SERIES);
    const existing = this.plots.get(title);
    if (existing?.labels.join() === labels.join()) return existing;
    existing?.dispose();
    const made = new Plot(title, unit, labels, this.seek);
    this.plots.set(title, made);
    return made;
  }
}
