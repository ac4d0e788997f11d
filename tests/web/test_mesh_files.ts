/** Telling a mesh from any other file by its bytes. */

import assert from "node:assert/strict";
import { test } from "node:test";
import { boundsOfMesh } from "../../clients/web/src/mesh/mesh-file";

const CORNERS = [-1, 2, 3, 4, 5, 60, 0, 3, 4];
const BOUNDS = [-1, 2, 3, 4, 5, 60];

const OBJ = "v -1 2 3 1 1 1\nvn 9 9 9\n# v 9 9 9\nv\t4 5 6e1\nv 0 3 4\nusemtl a\nf 1 2 \\\n 3\n";
const STL = `solid part
facet normal 9 9 9
 outer loop
  vertex -1 2 3
  VERTEX 4 5 60
  vertex 0 3 4
 endloop
endfacet
endsolid part
`;

/** The axes are out of order, and follow a property whose first byte in a binary file is a line feed. */
const plyHeader = (format: string) => `ply
format ${format} 1.0
comment pièce, before end_header
element vertex 3
property uchar red
property double z
property float x
property int16 y
element face 1
property list uchar int vertex_indices
end_header
`;
const PLY = `${plyHeader("ascii")}10 3 -1 2\n10 60 4 5\n10 4 0 3\n3 0 1 2\n`;

function binaryPly(isLittleEndian: boolean, lineEnd = "\n"): Buffer {
  const body = new DataView(new ArrayBuffer(3 * 15 + 13));
  for (const vertex of [0, 1, 2]) {
    const [x = 0, y = 0, z = 0] = CORNERS.slice(3 * vertex);
    body.setUint8(15 * vertex, 10);
    body.setFloat64(15 * vertex + 1, z, isLittleEndian);
    body.setFloat32(15 * vertex + 9, x, isLittleEndian);
    body.setInt16(15 * vertex + 13, y, isLittleEndian);
    body.setInt32(46 + 4 * vertex, vertex, isLittleEndian);
  }
  body.setUint8(45, 3);
  const header = plyHeader(`binary_${isLittleEndian ? "little" : "big"}_endian`).replaceAll("\n", lineEnd);
  return Buffer.concat([Buffer.from(header), Buffer.from(body.buffer)]);
}

function binaryStl(header: string, stated = 1): Buffer {
  const file = Buffer.alloc(134);
  file.write(header);
  file.writeUInt32LE(stated, 80);
  for (const [at, value] of [9, 9, 9, ...CORNERS].entries()) file.writeFloatLE(value, 84 + 4 * at);
  return file;
}

function boundsIn(file: string | Buffer): number[] {
  const { min, max } = boundsOfMesh(Buffer.from(file));
  return [...min, ...max];
}

test("OBJ, STL and PLY text is measured, however it was saved", () => {
  for (const text of [OBJ, STL, PLY]) {
    const saved = [
      text,
      `\ufeff${text}`,
      text.trimEnd(),
      `${text.toUpperCase()}\x1a`,
      text.replaceAll("\n", "\r\n"),
      text.replaceAll("\n", "\r"),
    ];
    for (const file of saved) assert.deepEqual(boundsIn(file), BOUNDS, file);
  }
  for (const encoding of ["utf8", "latin1"] as const) {
    assert.deepEqual(boundsIn(Buffer.from(STL.replaceAll(" ", "\u00a0"), encoding)), BOUNDS);
  }
  assert.deepEqual(boundsIn(STL.replaceAll("solid ", "solid")), BOUNDS);
  assert.deepEqual(boundsIn(STL.replaceAll("part", "a".repeat(80))), BOUNDS);
  assert.deepEqual(boundsIn(`${OBJ}v nan 0 0\n`), BOUNDS);
  assert.deepEqual(boundsIn(Buffer.from(`# pièce\n${OBJ}`, "latin1")), BOUNDS);
  assert.deepEqual(boundsIn(`${"v 0 3 4\n".repeat(300_000)}${OBJ}`), BOUNDS);
});

test("binary STL and PLY are measured", () => {
  const stl = [binaryStl("solid, as some binary files start"), binaryStl("<html>"), binaryStl("from a pipe", 0)];
  const ply = [binaryPly(true), binaryPly(false), binaryPly(true, "\r\n"), binaryPly(true, "\r")];
  for (const file of [...stl, ...ply]) assert.deepEqual(boundsIn(file), BOUNDS);
});

test("what is no mesh is refused with its cause", () => {
  const causes: [string | Buffer, RegExp][] = [
    ["", /empty/],
    [" \r\n", /empty/],
    [`\n<!DOCTYPE html>\n<pre>\n${OBJ}</pre>`, /web page/],
    ['<?xml version="1.0"?><Error>AccessDenied</Error>', /XML/],
    ['{\n "asset": {"version": "2.0"}}', /glTF/],
    ["glTF\x02\0\0\0", /glTF/],
    ["# a cube\nCOFF\n8 6 0\n", /an OFF file/],
    ["version https://git-lfs.github.com/spec/v1\n", /Git LFS/],
    ["#usda 1.0\n", /USD/],
    ["# Blender\nnewmtl steel\nKd 1 1 1\n", /materials/],
    ["PK\x03\x04", /zip/],
    [Buffer.from(`\ufeff${OBJ}`, "utf16le"), /save it as UTF-8/],
    ["-----BEGIN OPENSSH PRIVATE KEY-----\nb3BlbnNzaC1rZXk=\n", /none of them/],
    [`${OBJ}PASSWORD=secret\n`, /none of them/],
    ["solid advice\nBuy low.\n", /none of them/],
    ["notes to self\nv is for vertex\nf is for face\n", /none of them/],
    ["v 0 0 0\nv 1 1 1\nl 1 2\n", /no faces/],
    [PLY.replace("face 1", "face 0"), /no faces/],
    [PLY.replace("float", "real"), /damaged/],
    [PLY.replace("vertex 3", "vertex 4000000000000"), /cut short/],
    [Buffer.alloc(134), /none of them/],
  ];
  for (const [file, cause] of causes) assert.throws(() => boundsIn(file), cause, String(file));
});

test("an STL or PLY file that is cut short is refused, wherever the cut is", () => {
  const texts = [STL.slice(0, -" part\n".length), PLY.trimEnd()].map((text) => Buffer.from(text));
  for (const file of [...texts, binaryStl("solid"), binaryPly(true)]) {
    for (let length = 0; length < file.length; length++) assert.throws(() => boundsIn(file.subarray(0, length)));
  }
});
