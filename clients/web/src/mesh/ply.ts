/** PLY, as text and as binary of either byte order: a header that lists elements and their properties, then the values. */

import type { Vector } from "../api/types";
import { decodeText } from "../text";
import { CARRIAGE_RETURN, LINE_FEED, linesOf, NO_FACES, numberOf } from "./lines";

interface NumberType {
  bytes: number;
  read(view: DataView, at: number, isLittleEndian: boolean): number;
}

interface Property {
  name: string;
  type: NumberType;
  /** The type of a list's length, which comes before its items. */
  lengthType?: NumberType;
}

interface Element {
  name: string;
  count: number;
  properties: Property[];
}

/** Gives the next value of the body. */
type Reader = (type: NumberType) => number;

/** Each type has two names. */
const TYPES: [names: string[], type: NumberType][] = [
  [["char", "int8"], { bytes: 1, read: (view, at) => view.getInt8(at) }],
  [["uchar", "uint8"], { bytes: 1, read: (view, at) => view.getUint8(at) }],
  [["short", "int16"], { bytes: 2, read: (view, at, little) => view.getInt16(at, little) }],
  [["ushort", "uint16"], { bytes: 2, read: (view, at, little) => view.getUint16(at, little) }],
  [["int", "int32"], { bytes: 4, read: (view, at, little) => view.getInt32(at, little) }],
  [["uint", "uint32"], { bytes: 4, read: (view, at, little) => view.getUint32(at, little) }],
  [["float", "float32"], { bytes: 4, read: (view, at, little) => view.getFloat32(at, little) }],
  [["double", "float64"], { bytes: 8, read: (view, at, little) => view.getFloat64(at, little) }],
];

const MOST_HEADER_BYTES = 1 << 20;
const CUT_SHORT = "This PLY file is cut short.";
const DAMAGED = "The header of this PLY file is damaged.";

function typeCalled(name = ""): NumberType {
  const found = TYPES.find(([names]) => names.includes(name));
  if (!found) throw new Error(DAMAGED);
  return found[1];
}

/** A binary body may start with a line feed, so a carriage return ends a line only if the first line has no other end. */
function headerLength(content: Uint8Array): number {
  const head = content.subarray(0, MOST_HEADER_BYTES);
  const firstEnd = head.findIndex((byte) => byte === LINE_FEED || byte === CARRIAGE_RETURN);
  const ending = head.subarray(firstEnd, firstEnd + 3).includes(LINE_FEED) ? LINE_FEED : CARRIAGE_RETURN;
  for (let start = 0, end = head.indexOf(ending); end >= 0; start = end + 1, end = head.indexOf(ending, start)) {
    if (/^end_header$/i.test(decodeText(head.subarray(start, end), { fatal: false }).trim())) return end + 1;
  }
  throw new Error(CUT_SHORT);
}

function readHeader(header: Uint8Array): { format: string; elements: Element[] } {
  let format = "";
  const elements: Element[] = [];
  for (const line of linesOf(header)) {
    const [keyword, first = "", second = "", ...rest] = line.map((word) => word.toLowerCase());
    if (keyword === "format") format = first;
    if (keyword === "element") elements.push({ name: first, count: Number(second), properties: [] });
    if (keyword !== "property") continue;
    const property =
      first === "list"
        ? { name: rest[1] ?? "", type: typeCalled(rest[0]), lengthType: typeCalled(second) }
        : { name: second, type: typeCalled(first) };
    elements.at(-1)?.properties.push(property);
  }
  if (!/^(ascii|binary_(little|big)_endian)$/.test(format)) throw new Error(DAMAGED);
  return { format, elements: elements.filter(({ properties }) => properties.length > 0) };
}

function textReader(body: Uint8Array): Reader {
  const words = (function* () {
    for (const line of linesOf(body)) yield* line;
  })();
  return () => {
    const { value, done } = words.next();
    if (done) throw new Error(CUT_SHORT);
    return numberOf(value);
  };
}

function binaryReader(body: Uint8Array, isLittleEndian: boolean): Reader {
  const view = new DataView(body.buffer, body.byteOffset, body.length);
  let at = 0;
  return ({ bytes, read }) => {
    at += bytes;
    if (at > body.length) throw new Error(CUT_SHORT);
    return read(view, at - bytes, isLittleEndian);
  };
}

/** It reads to the end of the last element, and throws if the file does not reach that far. */
export function* plyVertices(content: Uint8Array): Generator<Vector> {
  const length = headerLength(content);
  const { format, elements } = readHeader(content.subarray(0, length));
  if (!elements.some(({ name, count }) => ["face", "tristrips"].includes(name) && count > 0)) throw new Error(NO_FACES);
  const body = content.subarray(length);
  const next = format === "ascii" ? textReader(body) : binaryReader(body, format === "binary_little_endian");
  for (const { name, count, properties } of elements) {
    const axes = ["x", "y", "z"].map((axis) => properties.findIndex((property) => property.name === axis));
    for (let item = 0; item < count; item++) {
      const values = properties.map(({ type, lengthType }) => {
        if (!lengthType) return next(type);
        for (let left = next(lengthType); left > 0; left--) next(type);
        return Number.NaN;
      });
      if (name === "vertex") yield axes.map((at) => values[at] ?? Number.NaN);
    }
  }
}
