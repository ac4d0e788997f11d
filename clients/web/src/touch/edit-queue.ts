import type { Patch } from "../api/types";

/** A merge patch that sets one place. */
export function patchAt(path: string[], value: unknown): Patch {
  return path.reduceRight((inner, key) => ({ [key]: inner }), value) as Patch;
}

/** Sends edits one at a time, in order. A slider or a drag makes them faster than the daemon takes them. */
export class EditQueue {
  private readonly waiting: { topic: string; patch: Patch }[] = [];
  private isSending = false;

  constructor(
    private readonly send: (patch: Patch) => Promise<unknown>,
    private readonly fail: (error: unknown) => void,
    private readonly rest: () => void,
  ) {}

  get isIdle(): boolean {
    return !this.isSending;
  }

  /** It takes the place of the last edit in the queue, if that has the same topic. */
  push(topic: string, patch: Patch): void {
    if (this.waiting.at(-1)?.topic === topic) this.waiting.pop();
    this.waiting.push({ topic, patch });
    if (!this.isSending) void this.drain();
  }

  private async drain(): Promise<void> {
    this.isSending = true;
    for (let next = this.waiting.shift(); next; next = this.waiting.shift())
      await this.send(next.patch).catch(this.fail);
    this.isSending = false;
    this.rest();
  }
}
