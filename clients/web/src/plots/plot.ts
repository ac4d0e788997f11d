import uPlot from "uplot";
import { element, setText, withAttributes } from "../dom";
import { figures } from "../format";
import { TOTAL } from "./charts";

const HEIGHT_PIXELS = 124;
/** The style sheet has this many colours, `--series-0` and on. Later series are dashed. */
const COLORS = 6;
const FONT = "11px system-ui, sans-serif";

/** The canvas cannot use the style sheet's variables, so they are looked up at each draw. */
function color(variable: string): () => string {
  return () => getComputedStyle(document.documentElement).getPropertyValue(variable);
}

/** The total is grey and dashed, since it often lies on one of its parts. */
function colorVariable(label: string, index: number): string {
  return label === TOTAL ? "--quiet" : `--series-${index % COLORS}`;
}

function axis(unit: string, options: uPlot.Axis): uPlot.Axis {
  const brief = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });
  const tick = (value: number): string =>
    value !== 0 && Math.abs(value) < 1e-3 ? value.toExponential(1) : brief.format(value);
  return {
    font: FONT,
    stroke: color("--quiet"),
    grid: { stroke: color("--line"), width: 1 },
    ticks: { show: false },
    values: (_, ticks) => ticks.map((value) => tick(value) + unit),
    ...options,
  };
}

function line(label: string, index: number): uPlot.Series {
  const dash = index >= COLORS || label === TOTAL ? [4, 4] : [];
  return { stroke: color(colorVariable(label, index)), width: 1.75, dash, points: { show: false } };
}

/** One chart against time, with a line at the frame that is shown and that frame's values. */
export class Plot {
  readonly root: HTMLElement;
  private readonly drawing: uPlot;
  private readonly playhead = element("div", "playhead");
  private readonly values = new Map<string, HTMLElement>();
  private endTime = 1;

  constructor(
    title: string,
    private readonly unit: string,
    readonly labels: string[],
    seek: (time: number) => void,
  ) {
    this.drawing = new uPlot({
      width: 300,
      height: HEIGHT_PIXELS,
      padding: [8, 12, 0, 0],
      legend: { show: false },
      cursor: { show: false },
      scales: { x: { time: false, range: () => [0, this.endTime] } },
      axes: [axis(" s", { size: 22, gap: 4, grid: { show: false } }), axis("", { size: 44, gap: 6, space: 26 })],
      series: [{}, ...labels.map(line)],
    });
    withAttributes(this.drawing.root, { role: "img", "aria-label": `${title} against time` });
    this.drawing.over.append(this.playhead);
    this.seekByPointer(seek);
    const key = element("dl", "", ...labels.flatMap((label, index) => this.keyRow(label, index)));
    this.root = element(
      "section",
      "plot",
      element("h2", "", title, element("small", "", unit)),
      this.drawing.root,
      key,
    );
  }

  draw(times: number[], series: (number | null)[][], endTime: number): void {
    this.endTime = endTime || 1;
    const width = this.root.clientWidth;
    if (width !== this.drawing.width) this.drawing.setSize({ width, height: HEIGHT_PIXELS });
    this.drawing.setData([times, ...series]);
  }

  point(time: number, values: Map<string, number>): void {
    this.playhead.style.left = `${Math.min((100 * time) / this.endTime, 100)}%`;
    for (const [label, cell] of this.values) {
      const value = values.get(label);
      setText(cell, value === undefined ? "–" : `${figures(value)} ${this.unit}`);
    }
  }

  dispose(): void {
    this.drawing.destroy();
  }

  private keyRow(label: string, index: number): HTMLElement[] {
    const [name, value] = [element("dt", "", label), element("dd", "")];
    name.style.setProperty("--swatch", `var(${colorVariable(label, index)})`);
    this.values.set(label, value);
    return [name, value];
  }

  /** A finger that goes down may be about to scroll, so it seeks only once it moves sideways or taps. */
  private seekByPointer(seek: (time: number) => void): void {
    const { over } = this.drawing;
    const follow = ({ clientX }: MouseEvent): void => {
      const { left, width } = over.getBoundingClientRect();
      seek((this.endTime * (clientX - left)) / width);
    };
    over.onclick = follow;
    over.onpointerdown = ({ pointerId }) => over.setPointerCapture(pointerId);
    over.onpointermove = (event) => {
      if (over.hasPointerCapture(event.pointerId)) follow(event);
    };
  }
}
