const WINDOW_SECONDS = 3;
/** Over less than this, the jitter of arrivals drowns the figure. */
const LEAST_SECONDS = 0.5;

/** Simulated seconds in a real second, from when the latest frames arrived. */
export class Speedometer {
  private marks: { wall: number; simulated: number }[] = [];

  note(wall: number, simulated: number): void {
    this.marks.push({ wall, simulated });
    while (wall - (this.marks[1]?.wall ?? wall) >= WINDOW_SECONDS) this.marks.shift();
  }

  reset(): void {
    this.marks = [];
  }

  get speed(): number | undefined {
    const [first, last] = [this.marks[0], this.marks.at(-1)];
    if (!first || !last || last.wall - first.wall < LEAST_SECONDS) return undefined;
    return (last.simulated - first.simulated) / (last.wall - first.wall);
  }
}
