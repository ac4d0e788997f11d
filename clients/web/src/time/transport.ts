import { element, setText, withAttributes } from "../dom";
import { count, seconds } from "../format";
import type { Visit } from "../session/visit";
import { button, iconButton, named, select, setPressed } from "../ui/controls";
import { icon } from "../ui/icons";
import { complain } from "../ui/notices";

const RATES = ["2×", "1×", "0.5×", "0.25×", "0.1×"];

/** Play, step and loop, the timeline and the clock. */
export class Transport {
  readonly root: HTMLElement;
  private readonly play = button("primary square", () => this.visit.player.toggle(), icon("play"), icon("pause"));
  private readonly back = iconButton("back", "Step back", () => this.visit.player.step(-1));
  private readonly forward = iconButton("forward", "Step forward", () => this.visit.player.step(1));
  private readonly loop = iconButton("loop", "Loop", () => this.toggleLoop());
  private readonly rate = select("Speed of replay", RATES, (rate) => {
    this.visit.player.rate = Number.parseFloat(rate);
  });
  private readonly timeline = withAttributes(element("input", "timeline"), { type: "range", "aria-label": "Timeline" });
  private readonly time = element("b", "");
  private readonly frame = element("span", "");
  private readonly live = button("plain live", () => this.visit.player.goLive(), "Live");

  constructor(
    private readonly visit: Visit,
    ...extras: Node[]
  ) {
    const buttons = element("div", "transport-buttons", this.back, this.play, this.forward);
    const clock = element("span", "clock", this.time, " ", this.frame);
    const options = element("div", "transport-options", this.live, this.rate, this.loop, ...extras);
    this.root = element("footer", "transport crowded", buttons, this.timeline, clock, options);
    this.rate.value = "1×";
    this.live.title = "Follow the run's newest frame";
    this.timeline.oninput = () => visit.player.seek(this.timeline.valueAsNumber).catch(complain);
    visit.addEventListener("change", () => this.refresh());
  }

  toggleLoop(): void {
    this.visit.player.loops = !this.visit.player.loops;
    this.visit.dispatchEvent(new Event("change"));
  }

  private refresh(): void {
    const { player, shown, scene } = this.visit;
    named(this.play, player.isPlaying ? "Pause" : "Play").classList.toggle("playing", player.isPlaying);
    this.play.disabled = this.forward.disabled = player.isOver && !player.canSeek;
    this.timeline.disabled = this.back.disabled = !player.canSeek;
    this.loop.hidden = this.rate.hidden = !player.canSeek;
    this.live.hidden = player.isOver;
    setPressed(this.loop, player.loops);
    setPressed(this.live, player.isLive);
    setText(this.time, seconds(shown?.stats.time ?? 0, scene.time.fps));
    setText(this.frame, `frame ${count(shown?.stats.frame ?? 0)}`);
    this.refreshTimeline();
  }

  /** The track shows what has been played, and what has been made. */
  private refreshTimeline(): void {
    const { timeline, visit } = this;
    const { position, newest } = visit.player;
    const last = Math.max(visit.session.last_frame ?? newest, 1);
    timeline.max = String(last);
    timeline.valueAsNumber = position;
    timeline.setAttribute("aria-valuetext", seconds(position / visit.scene.time.fps, visit.scene.time.fps));
    timeline.style.setProperty("--to", `${(100 * position) / last}%`);
    timeline.style.setProperty("--made", `${(100 * newest) / last}%`);
  }
}
