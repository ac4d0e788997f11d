import type { Patch } from "../api/types";
import { element, setText } from "../dom";
import { type Action, button, select } from "../ui/controls";
import type { KnobGroup } from "./knobs";
import { Slider } from "./slider";

type Edit = (topic: string, patch: Patch) => void;
type Follower = (group: KnobGroup, moves: boolean) => void;

function section(group: KnobGroup, presets: string[], edit: Edit): [HTMLElement, Follower] {
  const { title, preset } = group;
  const sliders = group.knobs.map(
    (first) => new Slider(title, first, (knob, value) => edit(`${title} ${knob.label}`, knob.patch(value))),
  );
  const chooser = preset && select(`${title}: Preset`, presets, (name) => edit(title, preset.patch(name)));
  const follow: Follower = (now, moves) => {
    for (const [at, knob] of now.knobs.entries()) sliders[at]?.follow(knob, moves);
    if (chooser && now.preset && moves) chooser.value = now.preset.value;
  };
  const heading = element("header", "", element("h2", "", title), ...(chooser ? [chooser] : []));
  return [element("section", "", heading, ...sliders.map(({ root }) => root)), follow];
}

/** Sliders for a run's taps, wind, gravity and materials. */
export class TouchPanel {
  readonly root: HTMLElement;
  private readonly fields = element("fieldset", "");
  private readonly advice = element("p", "");
  private readonly rerun: HTMLElement;
  private readonly release: HTMLElement;
  private presets: string[] = [];
  private layout = "";
  private followers: Follower[] = [];

  constructor(
    private readonly edit: Edit,
    runWithoutEnd: Action,
    letGo: Action,
  ) {
    this.rerun = button("", runWithoutEnd, "Run again, without end");
    this.release = button("", letGo, "Let go of the cloth");
    this.root = element("div", "touch", element("div", "advice", this.advice, this.rerun, this.release), this.fields);
  }

  offer(presets: string[]): void {
    this.presets = presets;
  }

  /** `moves` is false while edits are on their way. */
  show(groups: KnobGroup[], moves: boolean): void {
    const layout = JSON.stringify([this.presets, groups.map(({ title, knobs }) => [title, knobs.map((k) => k.label)])]);
    if (layout !== this.layout) {
      const sections = groups.map((group) => section(group, this.presets, this.edit));
      this.fields.replaceChildren(...sections.map(([root]) => root));
      this.followers = sections.map(([, follow]) => follow);
      this.layout = layout;
    }
    for (const [at, group] of groups.entries()) this.followers[at]?.(group, moves);
  }

  /** `isHeld` is for a cloth in a drag that is not this page's. */
  advise(advice: string, isOpen: boolean, isHeld: boolean): void {
    setText(this.advice, advice);
    this.fields.disabled = !isOpen;
    this.rerun.hidden = isOpen;
    this.release.hidden = !(isOpen && isHeld);
  }
}
