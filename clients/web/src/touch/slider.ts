import { element, setText, withAttributes } from "../dom";
import { figures } from "../format";
import type { Knob } from "./knobs";

/** Even, so that the middle of a range is a step. */
const STEPS = 120;

/** A knob's control. Its range is settled when it is made, so that it does not shift under the pointer. */
export class Slider {
  readonly root: HTMLElement;
  private readonly input = withAttributes(element("input", ""), { type: "range", min: 0, max: STEPS });
  private readonly reading = element("span", "reading");
  private low: number;
  private high: number;

  constructor(
    group: string,
    private knob: Knob,
    turn: (knob: Knob, value: number) => void,
  ) {
    [this.low, this.high] = knob.range;
    this.input.setAttribute("aria-label", `${group}: ${knob.label}`);
    this.input.oninput = () => {
      const value = this.valueAt(this.input.valueAsNumber / STEPS);
      this.write(value);
      turn(this.knob, value);
    };
    this.root = element("label", "slider", element("span", "", knob.label), this.reading, this.input);
    this.follow(knob, true);
  }

  /** `moves` is false while edits are on their way, since the knob's value is then out of date. */
  follow(knob: Knob, moves: boolean): void {
    this.knob = knob;
    if (!moves) return;
    if (knob.value > 0 || !knob.logarithmic) this.low = Math.min(this.low, knob.value);
    this.high = Math.max(this.high, knob.value);
    this.input.valueAsNumber = Math.round(STEPS * this.shareOf(knob.value));
    this.write(knob.value);
  }

  private valueAt(share: number): number {
    const { low, high } = this;
    const exact = this.knob.logarithmic ? low * (high / low) ** share : low + (high - low) * share;
    return Number(exact.toPrecision(3));
  }

  private shareOf(value: number): number {
    const { low, high } = this;
    const share = this.knob.logarithmic ? Math.log(value / low) / Math.log(high / low) : (value - low) / (high - low);
    return Math.max(share, 0);
  }

  /** The track is coloured from zero, or from its start, to the thumb. */
  private write(value: number): void {
    const text = `${figures(value)} ${this.knob.unit}`;
    const ends = [this.shareOf(0), this.shareOf(value)];
    setText(this.reading, text);
    this.input.setAttribute("aria-valuetext", text);
    this.input.style.setProperty("--from", `${100 * Math.min(...ends)}%`);
    this.input.style.setProperty("--to", `${100 * Math.max(...ends)}%`);
  }
}
