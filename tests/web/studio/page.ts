/** Runs in the browser: a bare viewer, without the dashboard's pages. */

import { Frame } from "../../../clients/web/src/api/frame";
import type { Hello } from "../../../clients/web/src/api/types";
import { Viewer } from "../../../clients/web/src/view/viewer";

function helloOf(id: string): Promise<Hello> {
  const socket = new WebSocket(`ws://${location.host}/v1/sessions/${id}/stream?encoding=compact`);
  return new Promise<Hello>((resolve, reject) => {
    socket.addEventListener("message", ({ data }) => resolve(JSON.parse(data)), { once: true });
    socket.addEventListener("error", reject);
  }).finally(() => socket.close());
}

/** One session on a canvas that fills the window. */
export class Easel {
  readonly canvas = document.createElement("canvas");
  readonly viewer: Viewer;

  constructor(readonly hello: Hello) {
    this.canvas.style.cssText = "position: fixed; inset: 0; width: 100%; height: 100%";
    document.body.replaceChildren(this.canvas);
    this.viewer = new Viewer(this.canvas, hello.scene, hello.obstacles);
    this.viewer.setLook({}, { insist: true });
  }

  async show(index: number): Promise<void> {
    const answer = await fetch(`/v1/sessions/${this.hello.session.id}/frames/${index}`);
    this.viewer.show(new Frame(await answer.arrayBuffer()));
  }

  /** The viewer's snapshot, shrunk by a factor. */
  async copy(shrink = 1): Promise<HTMLCanvasElement> {
    const [resizeWidth, resizeHeight] = [innerWidth / shrink, innerHeight / shrink];
    const png = await this.viewer.snapshot();
    const copy = Object.assign(document.createElement("canvas"), { width: resizeWidth, height: resizeHeight });
    const bitmap = await createImageBitmap(png, { resizeWidth, resizeHeight, resizeQuality: "high" });
    copy.getContext("2d")?.drawImage(bitmap, 0, 0);
    return copy;
  }

  /** Red, green, blue and alpha, row by row from the top, in base64. */
  async bytes(): Promise<string> {
    const data = (await this.copy()).getContext("2d")?.getImageData(0, 0, innerWidth, innerHeight).data ?? [];
    return btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));
  }

  /** Resolves once the viewer has drawn by itself, after `change`. */
  drawnAfter(change: () => unknown): Promise<unknown> {
    return new Promise((resolve) => {
      this.viewer.addEventListener("drawn", resolve, { once: true });
      change();
    });
  }
}

declare global {
  var easel: Easel;
  var setUpEasel: (id: string) => Promise<void>;
  /** As of the last event, which may come several paints after `matchMedia` has the new scheme. */
  var toldScheme: "dark" | "light";
}

function noteScheme({ matches }: { matches: boolean }): void {
  globalThis.toldScheme = matches ? "dark" : "light";
}

const darkScheme = matchMedia("(prefers-color-scheme: dark)");
darkScheme.addEventListener("change", noteScheme);
noteScheme(darkScheme);

globalThis.setUpEasel = async (id) => {
  globalThis.easel?.viewer.dispose();
  globalThis.easel = new Easel(await helloOf(id));
};
