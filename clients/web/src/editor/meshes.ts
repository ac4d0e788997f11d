/** Putting a user's mesh file into a scene. */

import { Box3, Vector3 } from "three";
import { placementOf, type Role } from "./placement";
import { pretty } from "./pretty";
import type { JsonTree, Span } from "./tree";

const ASSET_NAME = /^[\w-][\w.-]{0,126}$/;

type Change = Span & { insert: string };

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

/** The name for a second, third or later asset from files of one name, as in "ramp-2.obj". */
export function numberedName(asset: string, number: number): string {
  const ending = /\.\w{1,8}$/.exec(asset)?.[0] ?? "";
  return `${asset.slice(0, asset.length - ending.length).slice(0, 100)}-${number}${ending}`;
}

/** Adds a last entry to an object, and leaves the rest of the text as it was typed. */
function addition(tree: JsonTree, keys: string[], key: string, value: unknown): Change {
  const object = tree.at(keys);
  if (object?.name !== "Object") throw new Error("Mend the scene's JSON first: there is no object to add the mesh to.");
  const last = object.getChildren("Property").at(-1);
  const indent = "  ".repeat(keys.length + 1);
  const start = `${indent}${JSON.stringify(key)}: `;
  const entry = `\n${start}${pretty(value, indent, start.length)}`;
  if (last) return { from: last.to, to: last.to, insert: `,${entry}` };
  return { from: object.from, to: object.to, insert: `{${entry}\n${indent.slice(2)}}` };
}

/** It is empty unless the text gives a 3D domain. `scene` is the path to the scene. */
function domainOf(tree: JsonTree, scene: string[]): Box3 {
  const [size, origin] = ["size", "origin"].map((key) => tree.numbersAt([...scene, "domain", key]));
  if (size?.length !== 3 || !size.every((side) => side > 0)) return new Box3();
  const domain = new Box3(new Vector3(), new Vector3(...size));
  return domain.translate(new Vector3(...(origin ?? [])));
}

/** The change that adds a thing of that shape, under a name that is free. */
export function meshAddition(
  tree: JsonTree,
  role: Role,
  fileName: string,
  bounds: Box3,
  asset: string,
): Change & { isMoved: boolean } {
  const scene = tree.isJob ? ["scene"] : [];
  const placement = placementOf(bounds, domainOf(tree, scene), role);
  const thing = { shape: { type: "mesh", file: asset, ...placement } };
  const stem = plainStem(fileName);
  let name = stem;
  for (let copy = 2; tree.at([...scene, role, name]); copy++) name = `${stem}_${copy}`;
  const change = tree.at([...scene, role])
    ? addition(tree, [...scene, role], name, thing)
    : addition(tree, scene, role, { [name]: thing });
  return { ...change, isMoved: placement.offset !== undefined };
}
