import type { Stats } from "./types";

const LENGTH_BYTES = 8;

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
 * made when asked for, so one of an unknown type does no harm.
 */
export class Frame {
  readonly stats: Stats;
  private readonly entries: Map<string, TensorEntry>;
  private readonly dataStart: number;

  constructor(private readonly buffer: ArrayBuffer) {
    if (buffer.byteLength < LENGTH_BYTES) throw damaged("it is cut short");
    this.dataStart = LENGTH_BYTES + Number(new DataView(buffer).getBigUint64(0, true));
    if (this.dataStart > buffer.byteLength) throw damaged("it is cut short");
    try {
      const header = new TextDecoder().decode(buffer.slice(LENGTH_BYTES, this.dataStart));
      const { __metadata__: metadata, ...entries } = JSON.parse(header);
      this.stats = JSON.parse(metadata.stats);
      this.entries = new Map(Object.entries(entries));
    } catch {
      throw damaged("its header cannot be read");
    }
  }

  floats(name: string): Float32Array {
    return this.tensor<Float32Array>(name, "F32", Float32Array);
  }

  integers(name: string): Int32Array {
    return this.tensor<Int32Array>(name, "I32", Int32Array);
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
