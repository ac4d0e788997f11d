import type { BufferGeometry, Material, Object3D, Texture } from "three";

type Drawn = Object3D & { geometry?: BufferGeometry; material?: Material & { map?: Texture | null } };

/** Frees what objects and their children hold on the GPU. */
export function disposeOf(...objects: Object3D[]): void {
  for (const object of objects) {
    object.traverse(({ geometry, material }: Drawn) => {
      geometry?.dispose();
      material?.map?.dispose();
      material?.dispose();
    });
  }
}
