import {
  BufferAttribute,
  type BufferGeometry,
  DataTexture,
  DoubleSide,
  LinearFilter,
  LinearMipmapLinearFilter,
  Mesh,
  MeshStandardMaterial,
  type Raycaster,
  RepeatWrapping,
  type Texture,
  Vector3,
} from "three";
import type { Frame } from "../api/frame";
import type { ClothShape } from "../api/types";
import { setValues } from "./attributes";
import type { Dye } from "./dye";
import type { Grabbable, Touch } from "./grab";
import { LAYER } from "./layers";
import type { Look } from "./look";
import type { Fabric } from "./scene";
import type { Actor } from "./setting";
import { windAlike } from "./winding";

const SQUARES_ON_LONGER_SIDE = 14;
const TEXELS = 64;
/** Cloth that soaks nothing up, such as rubber or a tarp, shines. */
const COATED_ROUGHNESS = 0.38;
const WOVEN_ROUGHNESS = 0.75;

/** Squares ruled along the weave, which show how the cloth sags and stretches. */
function weave({ u = [1], v = [1] }: ClothShape): Texture {
  const onLine = (texel: number): boolean => texel < 2 || texel >= TEXELS - 2;
  const texels = new Uint8Array(4 * TEXELS * TEXELS);
  for (let y = 0; y < TEXELS; y++) {
    for (let x = 0; x < TEXELS; x++) {
      const thread = ((x >> 2) ^ (y >> 2)) & 1 ? 255 : 232;
      const at = 4 * (y * TEXELS + x);
      texels.fill(onLine(x) || onLine(y) ? 140 : thread, at, at + 4);
    }
  }
  const texture = new DataTexture(texels, TEXELS, TEXELS);
  const [width, height] = [Math.hypot(...u), Math.hypot(...v)];
  const square = Math.max(width, height) / SQUARES_ON_LONGER_SIDE;
  texture.repeat.set(width, height).divideScalar(square).round().clampScalar(1, SQUARES_ON_LONGER_SIDE);
  texture.wrapS = texture.wrapT = RepeatWrapping;
  texture.magFilter = LinearFilter;
  texture.minFilter = LinearMipmapLinearFilter;
  texture.generateMipmaps = true;
  texture.anisotropy = 8;
  texture.needsUpdate = true;
  return texture;
}

/** A cloth in 3D, lit on both sides, and darker where it is wet. */
export class Cloth extends Mesh<BufferGeometry, MeshStandardMaterial> implements Actor, Grabbable {
  constructor(
    override readonly name: string,
    private readonly dye: Dye,
    { shape, material }: Fabric,
  ) {
    super();
    this.material = new MeshStandardMaterial({
      map: weave(shape),
      roughness: material.absorbency === 0 ? COATED_ROUGHNESS : WOVEN_ROUGHNESS,
      side: DoubleSide,
      vertexColors: true,
    });
    this.castShadow = this.receiveShadow = true;
    this.frustumCulled = false;
    this.layers.enable(LAYER.solid);
  }

  /** A mesh's UVs may have any scale, and one that has none has no weave to show. */
  private fitWeave(uvs: Float32Array): void {
    const span = uvs.reduce((a, b) => Math.max(a, b)) - uvs.reduce((a, b) => Math.min(a, b));
    if (span > 0) {
      this.material.map?.repeat.divideScalar(span);
    } else {
      this.material.map?.dispose();
      this.material.map = null;
      this.material.needsUpdate = true;
    }
  }

  update(frame: Frame, look: Look): void {
    const { geometry } = this;
    const path = `cloths.${this.name}`;
    if (!geometry.index) {
      geometry.setIndex(new BufferAttribute(windAlike(frame.integers(`${path}.triangles`)), 1));
      const uvs = frame.floats(`${path}.uv`).slice();
      geometry.setAttribute("uv", new BufferAttribute(uvs, 2));
      this.fitWeave(uvs);
    }
    setValues(geometry, "position", frame.floats(`${path}.position`));
    setValues(geometry, "color", this.dye.colors(frame, look));
    geometry.computeVertexNormals();
    geometry.boundingSphere = null;
  }

  touch(ray: Raycaster): Touch | undefined {
    const [hit] = this.geometry.index ? ray.intersectObject(this, false) : [];
    if (!hit?.face) return undefined;
    const place = (vertex: number): Vector3 => this.getVertexPosition(vertex, new Vector3());
    const gap = (vertex: number): number => place(vertex).distanceTo(hit.point);
    const vertex = [hit.face.a, hit.face.b, hit.face.c].reduce((a, b) => (gap(a) <= gap(b) ? a : b));
    return { cloth: this.name, vertex, point: place(vertex).toArray(), distance: hit.distance };
  }
}
