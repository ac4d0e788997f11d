import { getBlob, Refusal, sessionPath, urlOf } from "./client";
import { tokenProtocols } from "./credentials";
import { Frame } from "./frame";
import type { Hello } from "./types";

export interface Ending {
  state: string;
  frame: number;
  error?: string;
}

export interface Watcher {
  hello(event: Hello): void;
  frame(frame: Frame): void;
  state(state: string): void;
}

/** The stream closed before its `end` event. */
class StreamLost extends Error {
  constructor() {
    super("The connection to the daemon was lost. Reload the page to try again.");
  }
}

/** A browser is not told why a handshake was refused, but a plain request to the same address is. */
async function causeOfLoss(path: string, signal: AbortSignal): Promise<unknown> {
  const answer = await getBlob(path, signal).catch((error: unknown) => error);
  return answer instanceof Refusal && answer.status === 426 ? new StreamLost() : answer;
}

/** Follows a session's stream (api/stream.md) to its end. An error that the watcher throws ends it too. */
export function watch(id: string, watcher: Watcher, signal: AbortSignal): Promise<Ending> {
  const path = `${sessionPath(id)}/stream`;
  const url = urlOf(path);
  url.protocol = url.protocol.replace("http", "ws");
  const socket = new WebSocket(url, tokenProtocols());
  socket.binaryType = "arraybuffer";
  signal.addEventListener("abort", () => socket.close());

  return new Promise<Ending>((resolve, reject) => {
    const receiveEvent = (text: string): void => {
      const event = JSON.parse(text);
      if (event.type === "hello") watcher.hello(event);
      else if (event.type === "state") watcher.state(event.state);
      else if (event.type === "end") resolve(event);
    };
    socket.onmessage = ({ data }) => {
      try {
        if (typeof data === "string") receiveEvent(data);
        else watcher.frame(new Frame(data));
      } catch (error) {
        reject(error);
      }
    };
    socket.onclose = () => causeOfLoss(path, signal).then(reject);
  }).finally(() => {
    socket.onclose = null;
    socket.close();
  });
}
