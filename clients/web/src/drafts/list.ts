import { element, link, setText, withAttributes } from "../dom";
import { addressOfOrigin } from "../editor/origins";
import { counted } from "../format";
import { throttled } from "../throttle";
import { button, caption, iconButton } from "../ui/controls";
import { confirmDeletion, showDialog } from "../ui/dialogs";
import { Strip } from "../ui/strip";
import type { Draft, DraftSummary } from "./draft";
import { draftStore } from "./store";

const REFRESH_MILLISECONDS = 100;

function timeOf({ saved }: DraftSummary): string {
  return saved ? new Date(saved).toLocaleString(undefined, { dateStyle: "medium", timeStyle: "medium" }) : "earlier";
}

function openLink({ origin, id }: DraftSummary, words: string): HTMLElement {
  return link(addressOfOrigin(origin, id), "button", words);
}

/** Shows an editor's user the drafts: one of the same origin is offered, all are listed, and a failure is told. */
export class DraftList {
  private readonly failure = withAttributes(element("span", "bad"), { role: "alert" });
  private readonly failureRow = element("li", "", this.failure);
  readonly news = element("ul", "strips", this.failureRow);
  readonly opener = button("plain", () => this.open(), ...caption("clock", "Drafts"));
  private readonly rows = element("ul", "drafts");
  private summaries: DraftSummary[] = [];
  /** Looks at the store again soon, and stores the editor's draft again if it is gone. */
  readonly review: () => void;

  constructor(
    private readonly draft: Draft,
    private readonly signal: AbortSignal,
  ) {
    this.review = throttled(() => void this.refresh(), REFRESH_MILLISECONDS, signal);
    const isFresh = draft.id === undefined;
    this.failureRow.hidden = true;
    draftStore.addEventListener("change", this.review, { signal });
    addEventListener("pageshow", this.review, { signal }); // A page in the browser's back-forward cache hears nothing.
    void this.refresh().then(() => isFresh && this.offer());
  }

  private async refresh(): Promise<void> {
    const { id } = this.draft;
    this.summaries = await draftStore.list();
    if (this.signal.aborted) return;
    const isGone = id !== undefined && id === this.draft.id && !this.summaries.some((summary) => summary.id === id);
    if (isGone) this.draft.storeAgain();
    const { failure } = draftStore;
    this.failureRow.hidden = !failure;
    setText(this.failure, failure && `Your changes are not being kept. ${failure} Press Save, or delete some drafts.`);
    if (this.rows.isConnected) this.draw();
  }

  private get others(): DraftSummary[] {
    return this.summaries.filter(({ id }) => id !== this.draft.id);
  }

  private offer(): void {
    const [newest, ...older] = this.others.filter(({ origin }) => origin === this.draft.origin);
    if (!newest) return;
    const more = older.length > 0 ? `, and ${older.length} more under Drafts` : "";
    new Strip(this.news).say(
      [`You have a draft of this from ${timeOf(newest)}${more}.`],
      openLink(newest, "Open draft"),
    );
  }

  private async open(): Promise<void> {
    await this.refresh();
    this.draw();
    const note = "This browser keeps what you type, and what Revert or a file replaces, until you delete it.";
    await showDialog("Drafts", [element("p", "", note), this.rows]);
  }

  private draw(): void {
    const { summaries, others } = this;
    const rows = summaries.map((summary) => this.row(summary));
    const all = counted(others.length, "draft");
    const deleteAll = button("", () => this.delete(all, others), `Delete ${all}`);
    if (others.length > 1) rows.push(element("li", "", element("div", ""), deleteAll));
    this.rows.replaceChildren(...(rows.length > 0 ? rows : [element("li", "", "There are none.")]));
  }

  private row(summary: DraftSummary): HTMLElement {
    const title = summary.title || "Untitled";
    const facts = [`From ${summary.origin}`, timeOf(summary), counted(summary.length, "character")].join(" · ");
    const controls =
      summary.id === this.draft.id
        ? [element("small", "", "In the editor")]
        : [openLink(summary, "Open"), iconButton("trash", `Delete ${title}`, () => this.delete(title, [summary]))];
    return element("li", "", element("div", "", element("b", "", title), element("small", "", facts)), ...controls);
  }

  private async delete(name: string, drafts: DraftSummary[]): Promise<void> {
    const isSure = await confirmDeletion(name, "A text that is open in an editor stays.");
    if (isSure) await draftStore.remove(drafts.map(({ id }) => id));
  }
}
