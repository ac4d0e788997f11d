import { remove } from "../api/client";
import { isAbort, messageOf } from "../api/errors";
import type { Frame } from "../api/frame";
import { createSession, sessionPath } from "../api/routes";
import { watch } from "../api/stream";
import type { Hello } from "../api/types";
import { element, setText } from "../dom";
import { bytes } from "../format";
import { Viewport } from "../picture/viewport";

/** A larger scene is not worth building at every pause in the typing. */
const MOST_BYTES = 400e6;

/** From a paused session, which lasts only until it has given its first frame. */
async function firstFrameOf(scene: string, signal: AbortSignal): Promise<[Hello, Frame]> {
  const { id, state } = await createSession(scene, "?paused=true&record=false");
  const done = new AbortController();
  signal.addEventListener("abort", () => done.abort(), { signal: done.signal });
  addEventListener("pagehide", () => remove(sessionPath(id)), { signal: done.signal });
  try {
    signal.throwIfAborted();
    if (state === "queued") throw new Error("The daemon has no room for it now.");
    return await new Promise((resolve, reject) => {
      let greeting: Hello;
      const hello = (event: Hello): void => {
        greeting = event;
      };
      watch(id, { hello, frame: (frame) => resolve([greeting, frame]) }, done.signal).then(
        ({ error }) => reject(new Error(error)),
        reject,
      );
    });
  } finally {
    done.abort();
    await remove(sessionPath(id));
  }
}

/** A picture of the scene as it starts. */
export class Preview {
  private readonly remark = element("p", "remark");
  readonly root = element(
    "div",
    "screen",
    element("div", "messages", this.remark),
    element("p", "pace", "At the start"),
  );
  private viewport?: Viewport;
  private layout = "";
  private turn: Promise<void> = Promise.resolve();

  /** One preview is built at a time, and one whose signal has aborted by its turn is passed over. */
  show(scene: string, memoryBytes: number, signal: AbortSignal): void {
    const build = async (): Promise<void> => {
      signal.throwIfAborted();
      if (memoryBytes > MOST_BYTES) throw new Error(`The scene needs more than ${bytes(MOST_BYTES)}.`);
      const [hello, frame] = await firstFrameOf(scene, signal);
      signal.throwIfAborted();
      this.viewportFor(hello).show(frame);
      this.remarkOn("");
    };
    this.turn = this.turn.then(build).catch((error: unknown) => {
      if (!isAbort(error)) this.remarkOn(`No preview. ${messageOf(error)}`);
    });
  }

  /** Dims the picture, which is then of an earlier text. */
  remarkOn(words: string): void {
    setText(this.remark, words);
    this.root.classList.toggle("stale", words !== "");
  }

  dispose(): void {
    this.viewport?.dispose();
  }

  /** A viewer takes edits in its stride, but not a new domain, camera, mesh or obstacle. */
  private viewportFor({ scene, obstacles }: Hello): Viewport {
    const shapes = Object.values(scene.cloths ?? {}).map(({ shape }) => shape);
    const layout = JSON.stringify([scene.domain, scene.view, shapes, scene.obstacles, obstacles]);
    const old = this.viewport;
    if (old && layout === this.layout) {
      old.setScene(scene);
      return old;
    }
    this.layout = layout;
    this.viewport = new Viewport(scene, obstacles);
    this.viewport.choose(old?.chosenLook ?? {});
    this.viewport.camera = old?.camera;
    old?.root.remove();
    old?.dispose();
    this.root.prepend(this.viewport.root);
    return this.viewport;
  }
}
