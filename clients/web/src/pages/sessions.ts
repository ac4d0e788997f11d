import { sessionAddress } from "../addresses";
import type { Session } from "../api/types";
import { link } from "../dom";
import { count, seconds, titleOf } from "../format";
import { downloadMenu } from "../share/exports";
import { iconButton } from "../ui/controls";
import { icon } from "../ui/icons";
import { deleteSession } from "./deletion";
import { type Listing, progressBar, showListing } from "./listing";

function progressOf({ frame, last_frame: last, time, error, waiting_for }: Session): HTMLElement {
  if (error) return progressBar(undefined, error);
  if (waiting_for) return progressBar(undefined, `${seconds(time)} · waiting for ${waiting_for}`);
  if (last === null) return progressBar(undefined, `${seconds(time)}, without end`);
  return progressBar(last === 0 ? 1 : frame / last, `${seconds(time)} · frame ${count(frame)} of ${count(last)}`);
}

export function showSessions(body: HTMLElement, query: URLSearchParams, signal: AbortSignal): void {
  const listing: Listing<Session> = {
    section: "Sessions",
    addressOf: sessionAddress,
    emptiness: "No sessions yet. Run a scene from the gallery or the editor.",
    offer: link("#/edit", "button", icon("plus"), "New scene"),
    progress: { version: ({ frame, state, waiting_for }) => `${frame} ${state} ${waiting_for}`, cell: progressOf },
    actions: (session) => [
      downloadMenu(session),
      iconButton("trash", `Delete ${titleOf(session)}`, () => deleteSession(session)),
    ],
  };
  showListing(body, listing, query.get("cursor"), signal);
}
