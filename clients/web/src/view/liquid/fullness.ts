/** Cells are this many particle spacings wide, or wider where there would be too many. */
const CELL_SPACINGS = 1.6;
const MOST_CELLS = 400_000;
const MOST_CELLS_A_SIDE = 1000;
/** Empty cells around the domain, so that liquid at a wall has a surface there. */
const MARGIN = 3;

/**
 * How much of each cell of a coarse grid the liquid fills, smoothed. Its slope is the normal of the liquid's surface,
 * which single particles cannot tell.
 */
export class Fullness {
  readonly cell: number;
  /** The centre of the first cell. */
  readonly corner: number[];
  /** Three counts, the last being 1 in 2D. */
  readonly cells: number[];
  /** Four for each cell, x varying fastest, 127 meaning 1: the fall in fullness over two cells on each axis, then itself. */
  readonly bytes: Int8Array;
  private readonly sums: Float32Array;
  private readonly share: number;

  /** `origin` and `size` are the domain's: two numbers each in 2D, where `particleVolume` is an area. */
  constructor(origin: number[], size: number[], particleVolume: number) {
    const root = 1 / size.length;
    const volume = size.reduce((product, side) => product * side);
    const smallest = Math.max((volume / MOST_CELLS) ** root, Math.max(...size) / MOST_CELLS_A_SIDE);
    this.cell = Math.max(CELL_SPACINGS * particleVolume ** root, smallest);
    this.share = particleVolume / this.cell ** size.length;
    const [wide = 1, high = 1, deep = 1] = size.map((side) => Math.ceil(side / this.cell) + 2 * MARGIN);
    this.cells = [wide, high, deep];
    this.corner = [...origin.map((low) => low - MARGIN * this.cell), 0].slice(0, 3);
    this.sums = new Float32Array(wide * high * deep);
    this.bytes = new Int8Array(4 * this.sums.length);
  }

  measure(positions: Float32Array): void {
    const { sums } = this;
    const [wide = 1, high = 1, deep = 1] = this.cells;
    sums.fill(0);
    this.scatter(positions);
    const strides = deep > 1 ? [1, wide, wide * high] : [1, wide];
    for (const stride of strides) blur(sums, stride);
    this.encode(strides);
  }

  private encode(strides: number[]): void {
    const { sums, bytes, share } = this;
    const byte = (particles: number): number => Math.round(127 * Math.max(-1, Math.min(1, particles * share)));
    bytes.fill(0);
    for (let at = 0; at < sums.length; at++) {
      if (!sums[at]) continue;
      for (let axis = 0; axis < strides.length; axis++) {
        const stride = strides[axis] ?? 0;
        bytes[4 * at + axis] = byte((sums[at - stride] ?? 0) - (sums[at + stride] ?? 0));
      }
      bytes[4 * at + 3] = byte(sums[at] ?? 0);
    }
  }

  /** Shares each particle among the cells around it. */
  private scatter(positions: Float32Array): void {
    const { sums, cell } = this;
    const [wide = 1, high = 1, deep = 1] = this.cells;
    const [left = 0, bottom = 0, back = 0] = this.corner;
    const corners = deep > 1 ? 8 : 4;
    for (let at = 0; at < positions.length; at += 3) {
      const x = ((positions[at] ?? 0) - left) / cell;
      const y = ((positions[at + 1] ?? 0) - bottom) / cell;
      const z = deep > 1 ? ((positions[at + 2] ?? 0) - back) / cell : 0;
      for (let corner = 0; corner < corners; corner++) {
        const i = Math.floor(x) + (corner & 1);
        const j = Math.floor(y) + ((corner >> 1) & 1);
        const k = Math.floor(z) + (corner >> 2);
        const index = (k * high + j) * wide + i;
        sums[index] = (sums[index] ?? 0) + (1 - Math.abs(x - i)) * (1 - Math.abs(y - j)) * (1 - Math.abs(z - k));
      }
    }
  }
}

/** Weights of 1, 2, 1 along one axis, in place. Rows run into each other only in the empty margin. */
function blur(values: Float32Array, stride: number): void {
  const last = values.length - stride;
  for (let at = 0; at < last; at++) values[at] = ((values[at] ?? 0) + (values[at + stride] ?? 0)) / 2;
  for (let at = last - 1; at >= 0; at--) values[at + stride] = ((values[at] ?? 0) + (values[at + stride] ?? 0)) / 2;
}
