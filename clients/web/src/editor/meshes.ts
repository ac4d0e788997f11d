/** Putting a user's mesh file into a scene. */

import { pretty } from "./pretty";
import type { JsonTree, Span } from "./tree";

const ASSET_NAME = /^[\w-][\w.-]{0,126}$/;

export type Role = "obstacles" | "cloths";

function plainStem(fileName: string): string {
  const letters = fileName
    .replace(/\.[^.]*$/, "")
    .normalize("NFKD")
    .replace(/\p{M}/gu, "");
  return (letters.match(/[\w-]+/g)?.join("_") ?? "mesh").slice(0, 48);
}

/** A name that the daemon would refuse is made plain, with a hash so that two such names stay apart. */
export function assetNameOf(fileName: string): string {
  if (ASSET_NAME.test(fileName)) return fileName;
  const hash = [...fileName].reduce((sum, letter) => (Math.imul(sum, 31) + (letter.codePointAt(0) ?? 0)) >>> 0, 0);
  return `${plainStem(fileName)}-${hash.toString(36)}${/\.\w{1,8}$/.exec(fileName)?.[0] ?? ""}`;
}

/** Adds a last entry to an object, and leaves the rest of the text as it was typed. */
function addition(tree: JsonTree, keys: string[], key: string, value: unknown): Span & { insert: string } {
  const object = tree.at(keys);
  if (object?.name !== "Object") throw new Error("Mend the scene's JSON first: there is no object to add the mesh to.");
  const last = object.getChildren("Property").at(-1);
  const indent = "  ".repeat(keys.length + 1);
  const start = `${indent}${JSON.stringify(key)}: `;
  const entry = `\n${start}${pretty(value, indent, start.length)}`;
  if (last) return { from: last.to, to: last.to, insert: `,${entry}` };
  return { from: object.from, to: object.to, insert: `{${entry}\n${indent.slice(2)}}` };
}

/** The change that adds a thing of that shape, under a name that is free. */
export function meshAddition(tree: JsonTree, role: Role, fileName: string): Span & { insert: string } {
  const scene = tree.at(["scene"]) ? ["scene"] : [];
  const thing = { shape: { type: "mesh", file: assetNameOf(fileName), scale: 1 } };
  const stem = plainStem(fileName);
  let name = stem;
  for (let copy = 2; tree.at([...scene, role, name]); copy++) name = `${stem}_${copy}`;
  if (tree.at([...scene, role])) return addition(tree, [...scene, role], name, thing);
  return addition(tree, scene, role, { [name]: thing });
}
