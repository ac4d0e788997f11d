import type { Frame } from "../api/frame";
import { persist } from "../api/retry";
import { command, getFrame } from "../api/routes";
import type { Hello, Progress, Scene, Session } from "../api/types";
import { Viewport } from "../picture/viewport";
import { FrameCache } from "../time/frame-cache";
import { Player, type Run } from "../time/player";
import { Speedometer } from "../time/speedometer";
import { complain, showTrouble } from "../ui/notices";
import type { Bookmark } from "./bookmark";

const CACHE_BYTES = 256e6;

/** A run with more or fewer frames in a second than can be watched is replayed at the usual rate. */
const WATCHABLE_FPS = { least: 1, usual: 30, most: 240 };

/**
 * A page's view of one session, across reconnections. Its events are "frame" when the stream has brought `streamed`,
 * "shown" when `shown` has changed, "settle" when the recording may have frames that the stream skipped, and "change"
 * after anything.
 */
export class Visit extends EventTarget {
  readonly session: Session;
  readonly picture: Viewport;
  readonly player: Player<Frame>;
  readonly speedometer = new Speedometer();
  scene: Scene;
  streamed?: Frame;
  shown?: Frame;
  /** False if the frame that is shown was recorded without its picture. */
  isDrawn = true;
  error?: string;
  private readonly cache: FrameCache<Frame>;

  constructor(hello: Hello, canSteer: boolean, signal: AbortSignal) {
    super();
    const { id, record } = hello.session;
    this.session = hello.session;
    this.scene = hello.scene;
    this.picture = new Viewport(hello.scene, hello.obstacles);
    this.cache = new FrameCache(
      (index) => persist(() => getFrame(id, index, signal), showTrouble, signal),
      CACHE_BYTES,
    );
    const run: Run<Frame> = { recorded: record, fps: this.replayFps, load: (index) => this.cache.load(index) };
    if (canSteer) run.steer = (verb) => command(id, verb);
    this.player = new Player(run, {
      show: (frame) => this.show(frame),
      changed: () => this.emit("change"),
      fail: complain,
    });
    signal.addEventListener("abort", () => {
      this.player.stop();
      this.picture.dispose();
    });
  }

  get replayFps(): number {
    const { fps } = this.scene.time;
    return fps >= WATCHABLE_FPS.least && fps <= WATCHABLE_FPS.most ? fps : WATCHABLE_FPS.usual;
  }

  /** Seconds, at the run's newest frame. */
  get runTime(): number {
    return this.player.newest / this.scene.time.fps;
  }

  /** While it plays there is no one frame to come back to. */
  get bookmark(): Bookmark {
    const { player, picture } = this;
    const frame = player.canSeek && !player.isPlaying ? player.position : undefined;
    return { frame, camera: picture.camera, look: picture.chosenLook, loop: player.loops };
  }

  /** A session that has finished plays from its start, unless the bookmark names a frame. */
  start({ frame, camera, look, loop }: Bookmark): void {
    const { player, picture } = this;
    picture.camera = camera;
    picture.choose(look);
    player.loops = loop;
    if (frame !== undefined) player.seek(frame).catch(complain);
    else if (player.state === "finished" && player.canSeek) player.replay(0);
  }

  greet({ session, scene }: Hello): void {
    this.speedometer.reset();
    this.error = session.error;
    this.player.connect(session);
    this.takeScene(scene);
    this.emit("settle");
  }

  takeScene(scene: Scene): void {
    this.scene = scene;
    this.picture.setScene(scene);
    this.emit("change");
  }

  hear(progress: Progress): void {
    this.speedometer.reset();
    this.error = progress.error;
    this.player.hear(progress);
    if (this.player.state !== "running") this.emit("settle");
  }

  receive(frame: Frame): void {
    this.streamed = frame;
    if (this.session.record) this.cache.keep(frame.stats.frame, frame);
    if (this.player.state === "running") this.speedometer.note(performance.now() / 1000, frame.stats.time);
    this.emit("frame");
    this.player.receive(frame);
  }

  private show(frame: Frame): void {
    this.shown = frame;
    this.isDrawn = this.picture.show(frame);
    this.emit("shown");
    this.emit("change");
  }

  private emit(type: "frame" | "shown" | "settle" | "change"): void {
    this.dispatchEvent(new Event(type));
  }
}
