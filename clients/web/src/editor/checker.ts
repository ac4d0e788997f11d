import { send } from "../api/client";
import { Refusal } from "../api/errors";
import { persist, sleep } from "../api/retry";
import type { Validation } from "../api/types";
import { complain, showTrouble } from "../ui/notices";
import type { Code } from "./code";
import { type Mark, marksOf, marksOfRefusal } from "./marks";
import { Preview } from "./preview";
import { JsonTree } from "./tree";
import { Verdict } from "./verdict";

const TYPING_PAUSE_MILLISECONDS = 350;

/** Has the daemon check the text whenever the typing pauses, and shows what it finds. */
export class Checker {
  readonly preview = new Preview();
  readonly verdict: Verdict;
  private current = new AbortController();

  constructor(private readonly code: Code) {
    this.verdict = new Verdict((position) => code.goTo(position));
  }

  schedule(pause = TYPING_PAUSE_MILLISECONDS): void {
    this.current.abort();
    this.current = new AbortController();
    const { signal } = this.current;
    sleep(pause, signal)
      .then(() => this.check(this.code.text, signal))
      .catch(complain);
  }

  dispose(): void {
    this.current.abort();
    this.preview.dispose();
  }

  private async check(text: string, signal: AbortSignal): Promise<void> {
    const validate = (): Promise<Validation> => send("POST", "v1/validate", text, signal);
    try {
      const validation = await persist(validate, showTrouble, signal);
      signal.throwIfAborted();
      this.show(marksOf(text, validation.warnings, "warning"), validation);
      const { memory_bytes } = "size" in validation ? validation.size : validation;
      const inner = new JsonTree(text).at(["scene"]);
      this.preview.show(text.slice(inner?.from, inner?.to), memory_bytes, signal);
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
      this.show(marksOfRefusal(text, error));
      this.preview.remarkOn("Mend the scene to see it.");
    }
  }

  private show(marks: Mark[], validation?: Validation): void {
    this.code.mark(marks);
    this.verdict.show(marks, validation);
  }
}
