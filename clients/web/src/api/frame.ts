import { decodeText } from "../text";
import type { Stats } from "./types";

const LENGTH_BYTES = 8;
const POSITION_STEPS = 65535;
const SPEED_STEPS = 255;

/** What a stream of compact frames sends only once. */
const SENT_ONCE = /^cloths\..*\.(triangles|uv)$/;

interface TensorEntry {
  dtype: string;
  shape: number[];
  data_offsets: [number, number];
}

interface ArrayType<T> {
  new (buffer: ArrayBuffer, byteOffset: number, length: number): T;
  BYTES_PER_ELEMENT: number;
}

/**
 * A safetensors buffer: the header's length, the header in JSON, then the arrays. Tensors are views of the buffer,
 * made when asked for, so one of an unknown type does no harm. A compact frame (api/stream.md) reads like a full one,
 * but has no ids, velocities or pin forces.
 */
export class Frame {
  readonly stats: Stats;
  private readonly entries: Map<string, TensorEntry>;
  private readonly dataStart: number;

  /** `first` is the frame of the same stream that carried the triangles. */
  constructor(
    private readonly buffer: ArrayBuffer,
    private readonly first?: Frame,
  ) {
    if (buffer.byteLength < LENGTH_BYTES) throw damaged("it is cut short");
    this.dataStart = LENGTH_BYTES + Number(new DataView(buffer).getBigUint64(0, true));
    if (this.dataStart > buffer.byteLength) throw damaged("it is cut short");
    try {
      const header = decodeText(buffer.slice(LENGTH_BYTES, this.dataStart));
      const { __metadata__: metadata, ...entries } = JSON.parse(header);
      this.stats = JSON.parse(metadata.stats);
      this.entries = new Map(Object.entries(entries));
    } catch {
      throw damaged("its header cannot be read");
    }
  }

  get bytes(): number {
    return this.buffer.byteLength;
  }

  get hasTriangles(): boolean {
    return [...this.entries.keys()].some((name) => SENT_ONCE.test(name));
  }

  /** A job may record only some tensors, or only some frames' tensors. */
  has(name: string): boolean {
    return this.holderOf(name).entries.has(name);
  }

  floats(name: string): Float32Array {
    if (name === "liquid.position" && this.has("liquid.range")) return this.unpackPositions();
    return this.holderOf(name).tensor<Float32Array>(name, "F32", Float32Array);
  }

  integers(name: string): Int32Array {
    return this.holderOf(name).tensor<Int32Array>(name, "I32", Int32Array);
  }

  /** Of each particle, in m/s. */
  speeds(): Float32Array {
    if (this.has("liquid.range")) {
      const highest = this.floats("liquid.range")[7] ?? 0;
      const steps = this.tensor<Uint8Array>("liquid.speed", "U8", Uint8Array);
      return new Float32Array(steps).map((step) => highest * (step / SPEED_STEPS) ** 2);
    }
    const velocity = this.floats("liquid.velocity");
    return new Float32Array(velocity.length / 3).map((_, row) =>
      Math.hypot(...velocity.subarray(3 * row, 3 * row + 3)),
    );
  }

  private holderOf(name: string): Frame {
    return this.first && !this.entries.has(name) && SENT_ONCE.test(name) ? this.first : this;
  }

  private unpackPositions(): Float32Array {
    const range = this.floats("liquid.range");
    const steps = this.tensor<Uint16Array>("liquid.position", "U16", Uint16Array);
    const positions = new Float32Array(steps.length);
    for (let axis = 0; axis < 3; axis++) {
      const low = range[axis] ?? 0;
      const step = ((range[4 + axis] ?? 0) - low) / POSITION_STEPS;
      for (let at = axis; at < steps.length; at += 3) positions[at] = low + step * (steps[at] ?? 0);
    }
    return positions;
  }

  private tensor<T>(name: string, dtype: string, type: ArrayType<T>): T {
    const entry = this.entries.get(name);
    if (entry?.dtype !== dtype) throw damaged(`it has no ${dtype} tensor called ${name}`);
    const length = entry.shape.reduce((product, side) => product * side, 1);
    const [begin, end] = entry.data_offsets;
    if (end - begin !== length * type.BYTES_PER_ELEMENT) throw damaged(`the size of ${name} does not fit its shape`);
    if (begin < 0 || this.dataStart + end > this.buffer.byteLength) throw damaged(`${name} lies outside it`);
    return new type(this.buffer, this.dataStart + begin, length);
  }
}

function damaged(reason: string): Error {
  return new Error(`A frame is damaged: ${reason}.`);
}
