import type { Progress } from "../api/types";
import { type Clock, nextPaint, play } from "./playback";

/** What a player needs of a session, whose frames are of type T. */
export interface Run<T> {
  recorded: boolean;
  /** Frames in a second of replay at the usual rate. */
  fps: number;
  load(index: number): Promise<T>;
  /** Absent for a viewer that may only look. */
  steer?(verb: "pause" | "resume" | "step"): Promise<Progress>;
}

export interface Screen<T> {
  show(frame: T): void;
  changed(): void;
  fail(error: unknown): void;
}

/** Live follows the run. The others show its recording, and leave the run to go on. */
type Mode = "live" | "held" | "replay";

/** Decides which frame is shown, and what play, pause and step mean at that point. */
export class Player<T extends { stats: { frame: number } }> {
  state = "queued";
  /** The frame that is shown, or is on its way. */
  position = 0;
  newest = 0;
  loops = false;
  rate = 1;
  private mode: Mode = "live";
  private streamed?: T;
  private turn = new AbortController();
  private seeking?: Promise<void>;

  constructor(
    private readonly run: Run<T>,
    private readonly screen: Screen<T>,
    private readonly clock: Clock = nextPaint,
  ) {}

  get isLive(): boolean {
    return this.mode === "live";
  }

  get isOver(): boolean {
    return ["finished", "failed", "deleted"].includes(this.state);
  }

  get isPlaying(): boolean {
    return this.mode === "replay" || (this.isLive && this.isAdvancing);
  }

  get canSeek(): boolean {
    return this.run.recorded && this.state !== "deleted";
  }

  private get isAdvancing(): boolean {
    return this.state === "running" || this.state === "queued";
  }

  /** After a crash, a run may come back at an earlier frame. */
  connect(progress: Progress): void {
    this.newest = 0;
    this.hear(progress);
  }

  hear({ state, frame }: Progress): void {
    this.state = state;
    this.newest = Math.max(this.newest, frame);
    if (state === "deleted") this.enter("held");
    this.screen.changed();
  }

  receive(frame: T): void {
    this.streamed = frame;
    this.newest = Math.max(this.newest, frame.stats.frame);
    if (this.isLive) this.show(frame);
    else this.screen.changed();
  }

  /** The stream has sent its last frame. */
  end(): void {
    if (this.isLive && this.loops && this.canSeek) this.replay(0);
  }

  async toggle(): Promise<void> {
    if (this.isPlaying) return this.pause();
    const isAtEnd = this.position >= this.newest;
    if (this.canSeek && (!isAtEnd || this.isOver)) return this.replay(isAtEnd ? 0 : this.position);
    await this.carryOn();
  }

  async step(frames: number): Promise<void> {
    if (this.isPlaying) await this.pause();
    if (frames < 0 || this.position < this.newest) return this.seek(this.position + frames);
    this.goLive();
    if (this.state === "paused") await this.steer("step");
  }

  /** Resolves once a frame that was sought is shown. Of those sought while one loads, only the last is fetched. */
  async seek(index: number): Promise<void> {
    if (!this.canSeek) return;
    if (index >= this.newest && !this.isOver) return this.goLive();
    this.position = Math.max(0, Math.min(index, this.newest));
    this.enter("held");
    this.seeking ??= this.catchUp().finally(() => {
      this.seeking = undefined;
    });
    await this.seeking;
  }

  goLive(): void {
    if (this.isLive) return;
    this.enter("live");
    if (this.streamed) this.show(this.streamed);
  }

  replay(firstFrame: number): void {
    this.position = firstFrame;
    const signal = this.enter("replay");
    const reel = {
      firstFrame,
      fps: () => this.rate * this.run.fps,
      lastFrame: () => this.newest,
      load: (index: number) => this.run.load(index),
      show: (frame: T) => this.show(frame),
    };
    play(reel, signal, this.clock)
      .then(() => (signal.aborted ? undefined : this.afterReplay()))
      .catch((error: unknown) => {
        if (!signal.aborted) this.enter("held");
        this.screen.fail(error);
      });
  }

  stop(): void {
    this.turn.abort();
  }

  private async afterReplay(): Promise<void> {
    if (this.loops && !this.isAdvancing) this.replay(0);
    else await this.carryOn();
  }

  private async carryOn(): Promise<void> {
    if (this.isOver) return void this.enter("held");
    this.goLive();
    if (this.state === "paused") await this.steer("resume");
  }

  private async pause(): Promise<void> {
    if (this.isLive && this.run.steer) await this.steer("pause");
    else this.enter("held");
  }

  /** The stream tells of the new state too, and may already have told of a later one. */
  private async steer(verb: "pause" | "resume" | "step"): Promise<void> {
    const progress = await this.run.steer?.(verb);
    if (progress && !this.isOver) this.hear(progress);
  }

  private async catchUp(): Promise<void> {
    for (let shown = -1; this.mode === "held" && shown !== this.position; ) {
      shown = this.position;
      const frame = await this.run.load(shown);
      if (this.mode === "held") this.screen.show(frame);
    }
  }

  /** The signal aborts when the mode next changes. */
  private enter(mode: Mode): AbortSignal {
    this.turn.abort();
    this.turn = new AbortController();
    this.mode = mode;
    this.screen.changed();
    return this.turn.signal;
  }

  private show(frame: T): void {
    this.position = frame.stats.frame;
    this.screen.show(frame);
    this.screen.changed();
  }
}
