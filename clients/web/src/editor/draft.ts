import { persist } from "../api/retry";
import { recall, remember } from "../storage";
import { showTrouble } from "../ui/notices";
import type { Origin } from "./origins";

/** What the user has typed over an origin. The browser keeps it, across errors, reloads and pages. */
export class Draft {
  private readonly key: string;
  private original?: string;

  constructor(
    private readonly origin: Origin,
    private readonly signal: AbortSignal,
  ) {
    this.key = `draft of ${origin.name}`;
  }

  get exists(): boolean {
    return recall(this.key) !== null;
  }

  /** A draft opens even if its origin is gone. */
  async open(): Promise<string> {
    return recall(this.key) ?? this.fetchOriginal();
  }

  async fetchOriginal(): Promise<string> {
    this.original ??= await persist(() => this.origin.fetch(this.signal), showTrouble, this.signal);
    return this.original;
  }

  keep(text: string): void {
    remember(this.key, text === this.original ? null : text);
  }
}
