import { getFrame, Refusal } from "../api/client";
import type { Frame } from "../api/frame";
import { type Ending, type Watcher, watch } from "../api/stream";
import type { Hello, Scene } from "../api/types";
import { button, element } from "../dom";
import { seconds } from "../format";
import { play } from "../playback";
import { Viewer } from "../view/viewer";
import { Notice, stateBadge, titleOf, topBar } from "./parts";
import { readout } from "./readout";

/** Shows a session live while it runs. One that had finished when the page opened plays from its recording. */
class SessionPage implements Watcher {
  private readonly title = element("h1", "");
  private readonly badge = element("span", "");
  private readonly canvas = element("canvas", "");
  private readonly figures = element("aside", "readout");
  private readonly notice = new Notice();
  private readonly replayButton = button("Replay", () => this.replay());
  private readonly progress = element("progress", "");
  private readonly clock = element("span", "clock");
  private readonly transport = element("footer", "transport", this.replayButton, this.progress, this.clock);

  private scene?: Scene;
  private viewer?: Viewer;
  private recorded = false;
  private startsAsReplay = false;
  private lastFrame = 0;
  private playing = new AbortController();

  constructor(
    body: HTMLElement,
    private readonly id: string,
    private readonly signal: AbortSignal,
    isEmbedded: boolean,
  ) {
    this.progress.hidden = this.replayButton.hidden = true;
    this.progress.setAttribute("aria-label", "Progress");
    this.canvas.setAttribute("aria-label", "The simulation");
    const hint = element("span", "aside hint", "Drag to move the view, scroll to zoom");
    const picture = element("div", "picture", this.canvas, this.notice.root);
    if (isEmbedded) {
      this.transport.prepend(this.badge);
      body.replaceChildren(element("main", "session", picture), this.transport);
    } else {
      const main = element("main", "session", picture, this.figures);
      body.replaceChildren(topBar(this.title, this.badge, hint), main, this.transport);
    }
    signal.addEventListener("abort", () => {
      this.playing.abort();
      this.viewer?.dispose();
    });
  }

  async open(): Promise<void> {
    try {
      this.end(await watch(this.id, this, this.signal));
    } catch (error) {
      this.state("disconnected");
      this.fail(error);
    }
  }

  hello({ session, scene, obstacles }: Hello): void {
    this.scene = scene;
    this.recorded = session.record;
    this.startsAsReplay = session.record && session.state === "finished";
    this.title.textContent = titleOf(session);
    document.title = `${titleOf(session)} · Drench`;
    this.state(session.state);
    this.progress.hidden = !session.last_frame;
    this.progress.max = session.last_frame || 1;
    try {
      this.viewer = new Viewer(this.canvas, scene, obstacles);
    } catch (error) {
      this.notice.show(error); // the figures are still worth showing
    }
  }

  frame(frame: Frame): void {
    if (!this.startsAsReplay) this.show(frame);
  }

  state(state: string): void {
    this.badge.replaceChildren(stateBadge(state));
  }

  private end(ending: Ending): void {
    this.state(ending.state);
    if (ending.state === "failed") this.notice.show(`The run failed: ${ending.error}`);
    if (ending.state === "deleted") {
      this.notice.show("This session was deleted.");
      return;
    }
    this.lastFrame = ending.frame;
    this.replayButton.hidden = !this.recorded;
    if (this.startsAsReplay) this.replay();
  }

  private replay(): void {
    if (!this.scene) return;
    this.playing.abort();
    this.playing = new AbortController();
    const { signal } = this.playing;
    const load = (index: number): Promise<Frame> => getFrame(this.id, index, signal);
    const reel = { fps: this.scene.time.fps, lastFrame: this.lastFrame, load, show: this.show.bind(this) };
    play(reel, signal).catch((error) => signal.aborted || this.fail(error));
  }

  private show(frame: Frame): void {
    if (!this.scene) return;
    const { stats } = frame;
    this.viewer?.show(frame);
    this.figures.replaceChildren(...readout(stats, this.scene));
    this.progress.value = stats.frame;
    this.clock.replaceChildren(element("b", "", seconds(stats.time)), ` frame ${stats.frame}`);
  }

  private fail(error: unknown): void {
    const gone = error instanceof Refusal && error.status === 404;
    this.notice.show(gone ? `There is no session called ${this.id}. It may have been deleted.` : error);
  }
}

export function showSession(body: HTMLElement, id: string, signal: AbortSignal): void {
  void new SessionPage(body, id, signal, false).open();
}

/** The picture and its clock alone, for another site's frame. */
export function showEmbedded(body: HTMLElement, id: string, signal: AbortSignal): void {
  void new SessionPage(body, id, signal, true).open();
}
