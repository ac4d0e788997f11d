/**
 * The drafts that this browser has for this daemon. One is looked for in three places, the newest first:
 *
 *     memory        until IndexedDB has taken it, and for as long as IndexedDB refuses it
 *     localStorage  what was still in memory when a page closed. It holds only some 5 MB, but it is written at once,
 *                   whereas a closing page's transactions are aborted. Release 0.4.0 kept all its drafts here.
 *     IndexedDB     all the rest
 */

import { messageOf } from "../api/errors";
import { ROOT, recall, remember, rememberedNames } from "../storage";
import { listStored, readStored, removeStored, writeStored } from "./database";
import type { DraftKeeper, DraftSummary } from "./draft";

interface WholeDraft {
  summary: DraftSummary;
  text: string;
}

/** A name in localStorage is this and an id. */
const PREFIX = "draft ";

/** A scene's `name` is looked for in this many characters, since parsing a large text at every key would be slow. */
const TITLE_REACH = 2000;

function wholeDraft(id: string, origin: string, text: string, saved: number): WholeDraft {
  const title = /"name"\s*:\s*"((?:[^"\\\n]|\\.){1,200})"/.exec(text.slice(0, TITLE_REACH))?.[1] ?? "";
  return { summary: { id, origin, title: title.replace(/\\(["\\])/g, "$1"), saved, length: text.length }, text };
}

/** A draft of 0.4.0 is the bare text, under "draft of ORIGIN". */
function recallDraft(id: string): WholeDraft | undefined {
  const value = recall(PREFIX + id);
  if (value === null) return undefined;
  return id.startsWith("of ") ? wholeDraft(id, id.slice("of ".length), value, 0) : JSON.parse(value);
}

function causeOf(error: unknown): string {
  if (!(error instanceof DOMException)) return messageOf(error);
  return error.name === "QuotaExceededError" ? "The browser has no room left." : "The browser refuses to store data.";
}

/** It sends "change" whenever this tab or another has changed a draft. */
class DraftStore extends EventTarget implements DraftKeeper {
  /** Why some drafts are only in memory, or empty. */
  failure = "";
  private readonly unstored = new Map<string, WholeDraft>();
  private readonly otherTabs = new BroadcastChannel(`drench drafts for ${ROOT.pathname}`);
  private turn: Promise<unknown> = Promise.resolve();

  constructor() {
    super();
    this.otherTabs.onmessage = () => this.dispatchEvent(new Event("change"));
    // Only the first can ask the user, but a phone may end a hidden page with no event at all.
    addEventListener("beforeunload", (event) => this.rescue() || event.preventDefault());
    addEventListener("pagehide", () => this.rescue());
    document.addEventListener("visibilitychange", () => document.hidden && this.rescue());
  }

  /** The newest first. */
  list(): Promise<DraftSummary[]> {
    return this.inTurn(async () => {
      const stored = await listStored().catch(() => []);
      const rescued = rememberedNames(PREFIX).flatMap((name) => recallDraft(name.slice(PREFIX.length)) ?? []);
      const all = [...stored, ...[...rescued, ...this.unstored.values()].map(({ summary }) => summary)];
      return [...new Map(all.map((summary) => [summary.id, summary])).values()].sort((a, b) => b.saved - a.saved);
    });
  }

  read(id: string): Promise<string | undefined> {
    return this.inTurn(
      async () => (this.unstored.get(id) ?? recallDraft(id))?.text ?? readStored(id).catch(() => undefined),
    );
  }

  keep(id: string, origin: string, text: string): Promise<boolean> {
    this.unstored.set(id, wholeDraft(id, origin, text, Date.now()));
    return this.inTurn(async () => {
      if (this.unstored.size > 0) await this.flush();
      return !this.unstored.has(id);
    });
  }

  dropIfUnchanged(id: string, text: string): Promise<void> {
    return this.remove([id], text).catch(() => {}); // A draft too many does no harm.
  }

  /** With `onlyText`, a draft that has another text stays. */
  remove(ids: string[], onlyText?: string): Promise<void> {
    return this.inTurn(async () => {
      try {
        for (const id of ids) await this.removeOne(id, onlyText);
      } finally {
        await this.flush();
      }
    });
  }

  /** One task runs at a time, so that none sees a draft on its way from one place to the next. */
  private inTurn<T>(task: () => Promise<T>): Promise<T> {
    const result = this.turn.then(task);
    this.turn = result.catch(() => {});
    return result;
  }

  /** What IndexedDB has of a draft that is also elsewhere is an older text, and goes with it. */
  private async removeOne(id: string, onlyText?: string): Promise<void> {
    const newer = this.unstored.get(id) ?? recallDraft(id);
    if (!newer) return removeStored(id, onlyText);
    if (onlyText !== undefined && newer.text !== onlyText) return;
    this.unstored.delete(id);
    remember(PREFIX + id, null);
    await removeStored(id).catch(() => {});
  }

  /** Of the keys that are typed during one write, only the last makes another. */
  private async flush(): Promise<void> {
    let failure = "";
    for (const [id, draft] of [...this.unstored]) {
      try {
        await writeStored(draft.summary, draft.text);
        if (this.unstored.get(id) !== draft) continue;
        this.unstored.delete(id);
        remember(PREFIX + id, null);
      } catch (error) {
        failure = causeOf(error);
      }
    }
    this.failure = failure;
    this.otherTabs.postMessage("change");
    this.dispatchEvent(new Event("change"));
  }

  /** True if the page can now close with no loss. */
  private rescue(): boolean {
    return [...this.unstored].map(([id, draft]) => remember(PREFIX + id, JSON.stringify(draft))).every(Boolean);
  }
}

export const draftStore = new DraftStore();
