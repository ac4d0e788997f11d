/** Keeps the frames that were used last, up to a size, so that scrubbing and looping seldom wait. */
export class FrameCache<T extends { bytes: number }> {
  private readonly frames = new Map<number, T>();
  private bytes = 0;

  constructor(
    private readonly fetch: (index: number) => Promise<T>,
    private readonly mostBytes: number,
  ) {}

  async load(index: number): Promise<T> {
    const frame = this.frames.get(index) ?? (await this.fetch(index));
    this.keep(index, frame);
    return frame;
  }

  keep(index: number, frame: T): void {
    this.drop(index);
    this.frames.set(index, frame);
    this.bytes += frame.bytes;
    for (const oldest of this.frames.keys()) {
      if (this.bytes <= this.mostBytes) break;
      this.drop(oldest);
    }
  }

  private drop(index: number): void {
    this.bytes -= this.frames.get(index)?.bytes ?? 0;
    this.frames.delete(index);
  }
}
