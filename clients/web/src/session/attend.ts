import { isRefusal } from "../api/errors";
import { persist } from "../api/retry";
import { type Watcher, watch } from "../api/stream";
import { showTrouble } from "../ui/notices";
import type { Bookmark } from "./bookmark";
import { Visit } from "./visit";

export interface Attendance {
  id: string;
  bookmark: Bookmark;
  canSteer: boolean;
  /** Called once, when the daemon first answers. */
  arrive(visit: Visit): void;
}

function goneMessage(id: string, visit: Visit | undefined): string {
  if (visit?.session.record === false)
    return "This session is gone. It was deleted, or it was posted with record=false and ended with the daemon.";
  return `There is no session called ${id}. It may have been deleted.`;
}

/** Follows a session to its end, and reconnects whenever the daemon has been away. */
export async function attend({ id, bookmark, canSteer, arrive }: Attendance, signal: AbortSignal): Promise<void> {
  let visit: Visit | undefined;
  const watcher: Watcher = {
    hello(hello) {
      showTrouble(null);
      const isFirst = !visit;
      visit ??= new Visit(hello, canSteer, signal);
      if (isFirst) arrive(visit);
      visit.greet(hello);
      if (isFirst) visit.start(bookmark);
    },
    frame: (frame) => visit?.receive(frame),
    state: (progress) => visit?.hear(progress),
    scene: (scene) => visit?.takeScene(scene),
  };
  try {
    const ending = await persist(() => watch(id, watcher, signal), showTrouble, signal);
    if (ending.state !== visit?.player.state) visit?.hear(ending);
    visit?.player.end();
  } catch (error) {
    if (!isRefusal(error, 404)) throw error;
    visit?.hear({ state: "deleted", frame: 0 });
    throw new Error(goneMessage(id, visit));
  }
}
