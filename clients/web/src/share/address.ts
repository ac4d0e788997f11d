import { sessionAddress } from "../addresses";
import { writeBookmark } from "../session/bookmark";
import type { Visit } from "../session/visit";
import { throttled } from "../throttle";

/** Browsers limit how often a page may rewrite its address. */
const ADDRESS_MILLISECONDS = 350;

export function addressOf(visit: Visit): string {
  return sessionAddress(visit.session.id) + writeBookmark(visit.bookmark);
}

/** Has the window's address follow the frame, the camera and the look. */
export function keepAddress(visit: Visit, signal: AbortSignal): void {
  const rewrite = (): void => {
    const isStillHere = location.hash.startsWith(sessionAddress(visit.session.id));
    if (isStillHere && location.hash !== addressOf(visit)) history.replaceState(null, "", addressOf(visit));
  };
  const update = throttled(rewrite, ADDRESS_MILLISECONDS, signal);
  visit.addEventListener("change", update);
  visit.picture.addEventListener("change", update);
}
