import type { Stats } from "../api/types";

/** Past this many frames, they are thinned, so that an endless run does not fill the memory. */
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

  /** Keeps the first frame of each of a number of equal spans, and the newest. */
  private thin(): void {
    if (this.frames.length <= MOST_FRAMES) return;
    const newest = this.frames.at(-1)?.frame ?? 0;
    const span = 2 ** Math.ceil(Math.log2((2 * newest) / MOST_FRAMES));
    const spanOf = (stats?: Stats): number => Math.floor((stats?.frame ?? -1) / span);
    this.frames = this.frames.filter((stats, at, all) => stats.frame === newest || spanOf(stats) > spanOf(all[at - 1]));
  }
}
