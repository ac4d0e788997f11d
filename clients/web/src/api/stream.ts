import { getText, urlOf } from "./client";
import { tokenProtocols } from "./credentials";
import { isRefusal, Unreachable } from "./errors";
import { Frame } from "./frame";
import { sessionPath } from "./routes";
import type { Hello, Progress, Scene } from "./types";

/** The daemon could not send the next frame, and gives the cause as the reason. */
const CLOSED_WITH_CAUSE = 1011;

export interface Watcher {
  hello(event: Hello): void;
  frame(frame: Frame): void;
  state?(event: Progress): void;
  scene?(scene: Scene): void;
}

/** A browser is not told why a handshake was refused, but a plain request to the same address is. */
async function causeOfLoss(closing: CloseEvent, path: string, signal: AbortSignal): Promise<unknown> {
  if (closing.code === CLOSED_WITH_CAUSE) return new Error(`The daemon cannot send the run: ${closing.reason}.`);
  const answer = await getText(path, signal).catch((error: unknown) => error);
  return isRefusal(answer, 426) ? new Unreachable() : answer;
}

function listener(watcher: Watcher, end: (event: Progress) => void): (data: string | ArrayBuffer) => void {
  let first: Frame | undefined;
  return (data) => {
    if (typeof data !== "string") {
      const frame = new Frame(data, first);
      if (!first && frame.hasTriangles) first = frame;
      return watcher.frame(frame);
    }
    const event = JSON.parse(data);
    if (event.type === "hello") watcher.hello(event);
    else if (event.type === "state") watcher.state?.(event);
    else if (event.type === "scene") watcher.scene?.(event.scene);
    else if (event.type === "end") end(event);
  };
}

/** Follows a session's stream (api/stream.md) to its end. An error that the watcher throws ends it too. */
export function watch(id: string, watcher: Watcher, signal: AbortSignal): Promise<Progress> {
  const path = sessionPath(id, "/stream?encoding=compact");
  const url = urlOf(path);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url, tokenProtocols());
  socket.binaryType = "arraybuffer";

  return new Promise<Progress>((resolve, reject) => {
    const hear = listener(watcher, resolve);
    signal.addEventListener("abort", () => reject(signal.reason));
    socket.onmessage = ({ data }) => {
      try {
        hear(data);
      } catch (error) {
        reject(error);
      }
    };
    socket.onclose = (closing) => causeOfLoss(closing, path, signal).then(reject);
  }).finally(() => {
    socket.onclose = socket.onmessage = null;
    // Closing in mid-handshake is an error in the console.
    if (socket.readyState === WebSocket.CONNECTING) socket.onopen = () => socket.close();
    else socket.close();
  });
}
