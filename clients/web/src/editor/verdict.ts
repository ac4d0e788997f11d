import type { Validation } from "../api/types";
import { element, withAttributes } from "../dom";
import { bytes, count } from "../format";
import { button } from "../ui/controls";
import type { Mark } from "./marks";

function factsOf(validation: Validation): Record<string, string> {
  if ("runs" in validation) {
    const { runs, total_frames, memory_bytes } = validation;
    return { Runs: count(runs), Frames: count(total_frames), "Memory for a run": bytes(memory_bytes) };
  }
  const { cells, particles, cloth_vertices, frames, memory_bytes } = validation.size;
  return {
    Cells: count(cells),
    Particles: count(particles),
    "Cloth vertices": count(cloth_vertices),
    Frames: frames === null ? "No end" : count(frames),
    Memory: bytes(memory_bytes),
  };
}

/** The size of the run, and the list of mistakes and warnings. */
export class Verdict {
  private readonly size = withAttributes(element("dl", "size"), { "aria-label": "The size of the run" });
  private readonly findings = withAttributes(element("ul", "findings"), { "aria-live": "polite" });
  readonly root = element("div", "verdict", this.size, this.findings);

  constructor(private readonly goTo: (position: number) => void) {}

  /** `validation` is absent if the scene was refused. */
  show(marks: Mark[], validation?: Validation): void {
    const facts = Object.entries(validation ? factsOf(validation) : {});
    this.size.replaceChildren(
      ...facts.map(([label, value]) => element("div", "", element("dt", "", label), element("dd", "", value))),
    );
    this.findings.replaceChildren(...marks.map((mark) => element("li", mark.severity, this.finding(mark))));
  }

  private finding({ from, place, message }: Mark): HTMLElement {
    return button("plain", () => this.goTo(from), element("code", "", place), element("span", "", message));
  }
}
