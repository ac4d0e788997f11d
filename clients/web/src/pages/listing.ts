/** What the lists of sessions and of jobs have in common. */

import { getJson } from "../api/client";
import { poll } from "../api/retry";
import type { List } from "../api/types";
import { type Child, element, link, withAttributes } from "../dom";
import { titleOf } from "../format";
import { stateBadge } from "../ui/badge";
import { Notice, showTrouble } from "../ui/notices";
import { type Column, Table } from "../ui/table";
import { nameWindow, topBar } from "./top-bar";

const PAGE_SIZE = 50;

interface Listed {
  id: string;
  name: string;
  state: string;
  created: string;
}

export interface Listing<T> {
  section: "Sessions" | "Jobs";
  addressOf(id: string): string;
  /** What to say and to offer when there are none. */
  emptiness: string;
  offer: HTMLElement;
  progress: Pick<Column<T>, "version" | "cell">;
  actions(item: T): HTMLElement[];
}

/** `share` is from 0 to 1, or undefined for a run without end. */
export function progressBar(share: number | undefined, words: string): HTMLElement {
  const bar = withAttributes(element("progress", ""), { value: share ?? 0, "aria-label": "Progress" });
  return element("div", "progress", ...(share === undefined ? [] : [bar]), element("small", "", words));
}

function columnsOf<T extends Listed>({ addressOf, progress, actions }: Listing<T>): Column<T>[] {
  const name = (item: T): Child => link(addressOf(item.id), "", titleOf(item), element("code", "", item.id));
  const created = (item: T): Child =>
    new Date(item.created).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "short" });
  return [
    { heading: "Name", className: "name", cell: name },
    { heading: "State", className: "state", version: ({ state }) => state, cell: ({ state }) => stateBadge(state) },
    { heading: "Progress", className: "how-far", ...progress },
    { heading: "Created", className: "created", cell: created },
    { heading: "", className: "row-actions", cell: (item) => element("div", "actions", ...actions(item)) },
  ];
}

export function showListing<T extends Listed>(
  body: HTMLElement,
  listing: Listing<T>,
  cursor: string | null,
  signal: AbortSignal,
): void {
  const { section } = listing;
  const route = section.toLowerCase();
  const table = new Table(columnsOf(listing), ({ id }) => id);
  const empty = element("p", "empty", cursor ? "There are no older ones." : listing.emptiness);
  const older = link("", "button", "Older");
  const pages = element("div", "actions", ...(cursor ? [link(`#/${route}`, "button", "Newest")] : []), older);
  const notice = new Notice();
  const header = element("header", "page-head", element("h1", "", section), listing.offer);
  const list = element("div", "panel listing", table.root, empty);
  table.root.hidden = empty.hidden = older.hidden = true;
  nameWindow(section);
  body.replaceChildren(topBar(section), element("main", "page", header, notice.root, list, pages));

  const query = new URLSearchParams({ limit: String(PAGE_SIZE), ...(cursor && { cursor }) });
  const refresh = async (): Promise<void> => {
    const { items, next } = await getJson<List<T>>(`v1/${route}?${query}`, signal);
    table.show(items);
    table.root.hidden = items.length === 0;
    empty.hidden = items.length > 0;
    older.hidden = !next;
    if (next) older.href = `#/${route}?cursor=${new URL(next, location.href).searchParams.get("cursor")}`;
  };
  poll(refresh, showTrouble, signal).catch((error) => notice.show(error));
}
