/**
 * Tells a mesh from any other file by its bytes, so that nothing else is sent to the daemon, and measures it. The finer
 * mistakes in a mesh, such as an index that names no vertex, are left to the daemon, which gives their line.
 */

import { Box3, Vector3 } from "three";
import type { Vector } from "../api/types";
import { decodeText } from "../text";
import { linesOf, NO_FACES, numberOf } from "./lines";
import { plyVertices } from "./ply";

/** The most that the daemon can be set to take. */
const MOST_MEBIBYTES = 768;

/** The layout of a binary STL, in bytes. */
const STL = { countAt: 80, header: 84, triangle: 50, vector: 12 };
const STL_KEYWORD = /^(solid|facet|outer|vertex|color|end$|endloop|endfacet|endsolid)/i;
/** Programs add statements of their own to OBJ, so any word of this form may start one. */
const OBJ_KEYWORD = /^([a-z_]+|curv2)$/i;

/** A format is told from this many bytes. */
const START_BYTES = 4096;
const EXPORT_IT = "Export it as OBJ, STL or PLY.";
const NO_MESH = "Drench reads meshes as OBJ, STL or PLY, and scenes from .json files. This is none of them.";

/** What people bring in place of a mesh, by how it starts. */
const OTHER_FORMATS: [start: RegExp, cause: string][] = [
  [/^glTF|^\s*\{.*"(asset|accessors|bufferViews|meshes)"\s*:/s, `It is a glTF file. ${EXPORT_IT}`],
  [/^(\s|#.*[\r\n])*(ST)?C?N?4?n?OFF(\s|\d|$)/, `It is an OFF file. ${EXPORT_IT}`],
  [/^(Kaydara |; )FBX/, `It is an FBX file. ${EXPORT_IT}`],
  [/^(#usda|PXR-USDC)/, `It is a USD file. ${EXPORT_IT}`],
  [/^# vtk DataFile/, `It is a VTK file. ${EXPORT_IT}`],
  [/^(\s|#.*[\r\n])*newmtl\s/, "It is an OBJ's materials, which Drench does not use. Only the .obj file is needed."],
  [/^BLENDER/, `It is a Blender file. ${EXPORT_IT}`],
  [/^ISO-10303/, `It is a STEP file. ${EXPORT_IT}`],
  [/^PK\p{Cc}{2}/u, "It is a zip archive or a 3MF file. Unpack it, or export it as OBJ, STL or PLY."],
  [/^version https:\/\/git-lfs/, "It is a Git LFS pointer. Fetch the mesh with git lfs pull."],
  [/^\s*<(!doctype html|html)/i, "It is a web page, not a mesh. Download the raw file."],
  [/^\s*</, `It is XML or HTML, such as a COLLADA file or a server's error page. ${EXPORT_IT}`],
];

/** 0 unless the file is a whole binary STL. A program that writes to a pipe leaves the stated count at 0. */
function binaryStlTriangles(view: DataView): number {
  if (view.byteLength < STL.header) return 0;
  const [stated, room] = [view.getUint32(STL.countAt, true), (view.byteLength - STL.header) / STL.triangle];
  return stated === Math.floor(room) || (stated === 0 && Number.isInteger(room)) ? Math.floor(room) : 0;
}

function* binaryStlVertices(view: DataView, triangles: number): Generator<Vector> {
  for (let start = STL.header; start < STL.header + STL.triangle * triangles; start += STL.triangle) {
    for (const corner of [1, 2, 3]) {
      const vertex = [0, 1, 2].map((axis) => view.getFloat32(start + STL.vector * corner + 4 * axis, true));
      if (!vertex.every(Number.isFinite)) throw new Error(NO_MESH);
      yield vertex;
    }
  }
}

function* textStlVertices(content: Uint8Array): Generator<Vector> {
  let last = "";
  for (const [keyword, ...words] of linesOf(content)) {
    if (!STL_KEYWORD.test(keyword)) throw new Error(NO_MESH);
    if (/^vertex$/i.test(keyword)) yield [0, 1, 2].map((axis) => numberOf(words[axis]));
    last = keyword + (words[0] ?? "");
  }
  if (!/^endsolid/i.test(last)) throw new Error("This STL file is cut short.");
}

/** A line that ends with a backslash may go on in the next, which then has no keyword. */
function* objVertices(content: Uint8Array): Generator<Vector> {
  let [hasVertex, hasFace, isContinued] = [false, false, false];
  for (const [keyword, ...words] of linesOf(content)) {
    if (!isContinued && !OBJ_KEYWORD.test(keyword)) throw new Error(NO_MESH);
    isContinued = (words.at(-1) ?? keyword).endsWith("\\");
    hasFace ||= /^fo?$/i.test(keyword);
    if (!/^v$/i.test(keyword)) continue;
    hasVertex = true;
    yield [0, 1, 2].map((axis) => numberOf(words[axis]));
  }
  if (hasVertex && !hasFace) throw new Error(NO_FACES);
}

function verticesOf(content: Uint8Array): Iterable<Vector> {
  const view = new DataView(content.buffer, content.byteOffset, content.length);
  const start = decodeText(content.subarray(0, START_BYTES), { fatal: false });
  if (/^\s*ply\s/i.test(start)) return plyVertices(content);
  const triangles = binaryStlTriangles(view);
  if (triangles > 0) return binaryStlVertices(view, triangles);
  if (content.length <= START_BYTES && start.trim() === "") throw new Error("It is empty.");
  const other = OTHER_FORMATS.find(([pattern]) => pattern.test(start));
  if (other) throw new Error(other[1]);
  if (content.subarray(0, STL.header).includes(0))
    throw new Error("It is neither UTF-8 text nor a whole binary STL or PLY file. If it is text, save it as UTF-8.");
  const [[firstWord] = [""]] = linesOf(content);
  return /^solid/i.test(firstWord) ? textStlVertices(content) : objVertices(content);
}

/** Throws, with the cause, unless it is an OBJ, STL or PLY file with a surface in it. */
export function boundsOfMesh(content: Uint8Array): Box3 {
  const [bounds, point] = [new Box3(), new Vector3()];
  for (const vertex of verticesOf(content)) {
    if (vertex.every(Number.isFinite)) bounds.expandByPoint(point.fromArray(vertex));
  }
  if (bounds.isEmpty() || bounds.min.equals(bounds.max)) throw new Error(NO_MESH);
  return bounds;
}

export async function readMeshFile(file: Blob): Promise<Uint8Array<ArrayBuffer>> {
  if (file.size > MOST_MEBIBYTES * 2 ** 20) throw new Error(`A mesh may have at most ${MOST_MEBIBYTES} MiB.`);
  return new Uint8Array(await file.arrayBuffer());
}
