/** A longer gap between paints means that the tab was hidden. Playback then carries on from where it was. */
const LONGEST_GAP_SECONDS = 1;

export interface Reel<T> {
  firstFrame: number;
  /** These two may change while it plays. */
  fps(): number;
  lastFrame(): number;
  load(index: number): Promise<T>;
  show(frame: T): void;
}

/** Waits for the next paint, and gives its time in seconds. */
export type Clock = () => Promise<number>;

export const nextPaint: Clock = () => new Promise((resolve) => requestAnimationFrame((time) => resolve(time / 1000)));

/** Plays from the first frame to the last at real speed. If loading or drawing is slow, it skips frames. */
export async function play<T>(reel: Reel<T>, signal: AbortSignal, clock: Clock): Promise<void> {
  let shown = reel.firstFrame - 1;
  let position = reel.firstFrame;
  let before: number | undefined;
  while (shown < reel.lastFrame()) {
    const due = Math.min(Math.floor(position), reel.lastFrame());
    if (due > shown) {
      const frame = await reel.load(due);
      if (signal.aborted) return;
      reel.show(frame);
      shown = due;
    }
    const now = await clock();
    if (signal.aborted) return;
    position += reel.fps() * Math.min(now - (before ?? now), LONGEST_GAP_SECONDS);
    before = now;
  }
}
