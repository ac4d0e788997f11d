import type { Stats } from "../api/types";

/** Past this many frames, every other one is forgotten, so that an endless run does not fill the memory. */
const MOST_FRAMES = 8000;

/** The stats of the frames that have been seen, in order. A slow viewer's has gaps. */
export class History {
  frames: Stats[] = [];

  append(stats: Stats): void {
    if (stats.frame <= (this.frames.at(-1)?.frame ?? -1)) return;
    this.frames.push(stats);
    this.thin();
  }

  /** Takes in the recording's stats, and keeps those of any later frames. */
  fill(recorded: Stats[]): void {
    const last = recorded.at(-1)?.frame ?? -1;
    this.frames = recorded.concat(this.frames.filter(({ frame }) => frame > last));
    this.thin();
  }

  private thin(): void {
    while (this.frames.length > MOST_FRAMES) {
      this.frames = this.frames.filter((_, index, all) => index % 2 === 0 || index === all.length - 1);
    }
  }
}
