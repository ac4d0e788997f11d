/** The same triangles, turned to face the way their neighbours do, so that their normals do not cancel. */
export function windAlike(triangles: ArrayLike<number>): Uint32Array {
  const corners = Uint32Array.from(triangles);
  const at = (corner: number): number => corners[corner] ?? 0;
  const next = (corner: number): number => corner + (corner % 3 === 2 ? -2 : 1);
  const edgeOf = (corner: number): number =>
    Math.min(at(corner), at(next(corner))) * 2 ** 24 + Math.max(at(corner), at(next(corner)));

  // Each side is named by the corner that it starts from.
  const unpaired = new Map<number, number>();
  const partners = new Int32Array(corners.length).fill(-1);
  for (let side = 0; side < corners.length; side++) {
    const other = unpaired.get(edgeOf(side));
    if (other === undefined) {
      unpaired.set(edgeOf(side), side);
    } else {
      [partners[side], partners[other]] = [other, side];
      unpaired.delete(edgeOf(side));
    }
  }

  const facing = new Int8Array(corners.length / 3);
  const spread = (triangle: number, waiting: number[]): void => {
    for (let side = 3 * triangle; side < 3 * triangle + 3; side++) {
      const other = partners[side] ?? -1;
      const neighbour = Math.floor(other / 3);
      if (other < 0 || facing[neighbour]) continue;
      facing[neighbour] = (facing[triangle] ?? 1) * (at(side) === at(other) ? -1 : 1);
      waiting.push(neighbour);
    }
  };
  for (let seed = 0; seed < facing.length; seed++) {
    if (facing[seed]) continue;
    facing[seed] = 1;
    const waiting = [seed];
    for (const triangle of waiting) spread(triangle, waiting);
  }
  facing.forEach((way, triangle) => {
    if (way < 0) corners.subarray(3 * triangle + 1, 3 * triangle + 3).reverse();
  });
  return corners;
}
