import { editorAddress, jobAddress, openSession } from "../addresses";
import { fork } from "../api/routes";
import { element, link, withAttributes } from "../dom";
import { titleOf } from "../format";
import { plotsOf } from "../plots/follow";
import { attend } from "../session/attend";
import { readBookmark } from "../session/bookmark";
import { Screen } from "../session/screen";
import { listenForShortcuts, showHelp } from "../session/shortcuts";
import type { Visit } from "../session/visit";
import { keepAddress } from "../share/address";
import { downloadMenu } from "../share/exports";
import { shareMenu } from "../share/share";
import { Transport } from "../time/transport";
import { Touch } from "../touch/touch";
import { showState, stateBadge } from "../ui/badge";
import { button, Choice, caption, iconButton } from "../ui/controls";
import { tell } from "../ui/notices";
import { deleteSession } from "./deletion";
import { nameWindow, topBar } from "./top-bar";

function heading(visit: Visit): HTMLElement {
  const { session, player } = visit;
  const badge = stateBadge(session.state);
  visit.addEventListener("change", () => showState(badge, player.state));
  const job = session.job === undefined ? [] : [link(jobAddress(session.job), "aside", "In a job")];
  return element("div", "heading", element("h1", "", titleOf(session)), badge, ...job);
}

function actions(visit: Visit, signal: AbortSignal): HTMLElement {
  const { session } = visit;
  const deleteAndLeave = async (): Promise<void> => {
    if (await deleteSession(session)) location.hash = "#/sessions";
  };
  return element(
    "div",
    "actions",
    link(editorAddress("session", session.id), "button plain", ...caption("edit", "Edit scene")),
    downloadMenu(session),
    shareMenu(visit, signal),
    iconButton("trash", "Delete", deleteAndLeave),
    Object.assign(iconButton("keyboard", "Keyboard and pointer", showHelp), { className: "plain square help" }),
  );
}

function forkButton({ session, player }: Visit): HTMLElement {
  const forkHere = async (): Promise<void> => {
    if (player.position === session.last_frame)
      tell("A fork of the last frame could not go on. Go back, and then fork.");
    else openSession(await fork(session.id, session.record ? player.position : undefined));
  };
  return Object.assign(button("", forkHere, ...caption("fork", "Fork from here")), {
    title: "Make a paused copy at this frame",
  });
}

/** A screen that has no room for both panels shows one at a time. */
function panelTabs(main: HTMLElement): HTMLElement {
  const open = (panel: "touch" | "plots"): void => {
    main.dataset.panel = panel;
    tabs.show(panel);
  };
  const tabs = new Choice("Panel", { plots: "Plots", touch: "Touch" }, open);
  open("plots");
  return element("div", "tabs", tabs.root);
}

function sidePanel(name: string, content: HTMLElement): HTMLElement {
  return withAttributes(element("aside", `side ${name.toLowerCase()}-side`, content), { "aria-label": name });
}

export function showSession(body: HTMLElement, id: string, query: URLSearchParams, signal: AbortSignal): void {
  const screen = new Screen();
  const bar = topBar("Sessions");
  bar.classList.add("session-bar", "crowded");
  const main = element("main", "session", screen.root);
  nameWindow("Session");
  body.replaceChildren(bar, main);
  const arrive = (visit: Visit): void => {
    const transport = new Transport(visit, forkButton(visit));
    const panels = [
      sidePanel("Touch", new Touch(visit, signal).panel.root),
      sidePanel("Plots", plotsOf(visit, signal)),
    ];
    nameWindow(titleOf(visit.session));
    bar.append(heading(visit), actions(visit, signal));
    main.append(transport.root, panelTabs(main), ...panels);
    screen.follow(visit);
    listenForShortcuts(visit, transport, signal);
    keepAddress(visit, signal);
  };
  attend({ id, bookmark: readBookmark(query), canSteer: true, arrive }, signal).catch((error) => screen.fail(error));
}
