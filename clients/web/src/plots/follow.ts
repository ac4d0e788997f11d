import { getJson } from "../api/client";
import { Refusal } from "../api/errors";
import { sessionPath } from "../api/routes";
import type { Stats } from "../api/types";
import type { Visit } from "../session/visit";
import { complain } from "../ui/notices";
import { Plots } from "./plots";

/** Plots that are fed by a session's stream and its recording, and that move its timeline. */
export function plotsOf(visit: Visit, signal: AbortSignal): HTMLElement {
  const { session, player } = visit;
  const { fps } = visit.scene.time;
  const seek = (time: number): void => void player.seek(Math.round(time * fps)).catch(complain);
  const plots = new Plots(() => visit.scene, (session.last_frame ?? 0) / fps, seek, signal);
  visit.addEventListener("frame", () => visit.streamed && plots.append(visit.streamed.stats));
  visit.addEventListener("shown", () => visit.shown && plots.show(visit.shown.stats));
  visit.addEventListener("settle", () => {
    if (!player.canSeek) return;
    getJson<Stats[]>(sessionPath(session.id, "/stats"), signal).then(
      (recorded) => plots.fill(recorded),
      (error) => error instanceof Refusal && player.canSeek && complain(error), // a reconnection asks again
    );
  });
  return plots.root;
}
