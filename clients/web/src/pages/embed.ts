import { element } from "../dom";
import { titleOf } from "../format";
import { attend } from "../session/attend";
import { readBookmark } from "../session/bookmark";
import { Screen } from "../session/screen";
import { listenForShortcuts } from "../session/shortcuts";
import type { Visit } from "../session/visit";
import { Transport } from "../time/transport";
import { nameWindow } from "./top-bar";

/** The picture and its timeline alone, for another site's frame. Nothing here changes the run. */
export function showEmbedded(body: HTMLElement, id: string, query: URLSearchParams, signal: AbortSignal): void {
  const screen = new Screen();
  const main = element("main", "embedded", screen.root);
  body.replaceChildren(main);
  const arrive = (visit: Visit): void => {
    const transport = new Transport(visit);
    nameWindow(titleOf(visit.session));
    main.append(transport.root);
    screen.follow(visit);
    listenForShortcuts(visit, transport, signal);
  };
  attend({ id, bookmark: readBookmark(query), canSteer: false, arrive }, signal).catch((error) => screen.fail(error));
}
