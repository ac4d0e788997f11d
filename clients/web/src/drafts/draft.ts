/**
 * Which stored draft an editor's text belongs to. Three rules see that no text is lost:
 *
 * - A draft has one writer. An editor that carries on a stored draft writes under a new id, and drops the old draft
 *   only once the new one is stored, and only if no other tab has added to it.
 * - When the whole text is replaced, its draft stays as it is, and the new text gets another.
 * - If another tab drops the draft that is open here, it is stored again.
 */

/** What a list shows of a draft. */
export interface DraftSummary {
  id: string;
  /** The name of the text that it started from, such as "scene tarp". */
  origin: string;
  /** The scene's `name`, or empty. */
  title: string;
  /** Milliseconds since 1970, or 0 if it is not known. */
  saved: number;
  /** Of the text, in characters. */
  length: number;
}

export interface DraftKeeper {
  /** Resolves with whether the browser has stored it. */
  keep(id: string, origin: string, text: string): Promise<boolean>;
  /** Leaves the draft alone unless it has that text. */
  dropIfUnchanged(id: string, text: string): Promise<void>;
}

/** `crypto.randomUUID` is missing from a page that came over plain HTTP. */
function newId(): string {
  return [...crypto.getRandomValues(new Uint32Array(2))].map((part) => part.toString(36)).join("");
}

export class Draft {
  /** The origin's text, once it is known. It needs no draft. */
  original?: string;
  private isWriter = false;
  /** The stored draft that this one carries on, until it has been dropped. */
  private forerunner?: { id: string; text: string };
  /** Ids by their texts, so that undoing a replacement goes back to the draft and makes no copy of it. */
  private readonly setAside = new Map<string, string>();

  /** `id` is that of the stored draft which has the text, if any. `moved` hears of each new one. */
  constructor(
    private readonly keeper: DraftKeeper,
    readonly origin: string,
    private text: string,
    public id: string | undefined,
    private readonly moved: (id: string | undefined) => void,
  ) {}

  get isOriginal(): boolean {
    return this.text === this.original;
  }

  /** `isWhole` says that nothing of the old text is left. */
  change(text: string, isWhole: boolean): void {
    if (text === this.text) return;
    const before = this.id === undefined ? undefined : { id: this.id, text: this.text };
    this.text = text;
    if (before && isWhole) this.setAside.set(before.text, before.id);
    const known = isWhole ? this.setAside.get(text) : undefined;
    if (known !== undefined) this.setAside.delete(text);
    if (this.isOriginal || text.trim() === "" || known !== undefined) {
      if (before && !isWhole) void this.keeper.dropIfUnchanged(before.id, before.text);
      this.moveTo(known, false);
      return;
    }
    if (isWhole || !this.isWriter) {
      this.moveTo(newId(), true);
      if (!isWhole) this.forerunner = before;
    }
    void this.store();
  }

  /** For when the draft is found to be gone from the store. */
  storeAgain(): void {
    this.moveTo(newId(), true);
    void this.store();
  }

  private moveTo(id: string | undefined, isWriter: boolean): void {
    [this.id, this.isWriter, this.forerunner] = [id, isWriter, undefined];
    this.moved(id);
  }

  private async store(): Promise<void> {
    const { id, forerunner } = this;
    if (id === undefined || !(await this.keeper.keep(id, this.origin, this.text))) return;
    if (!forerunner || forerunner !== this.forerunner) return;
    this.forerunner = undefined;
    await this.keeper.dropIfUnchanged(forerunner.id, forerunner.text);
  }
}
