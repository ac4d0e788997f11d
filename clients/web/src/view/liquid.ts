import {
  type BufferGeometry,
  ByteType,
  Data3DTexture,
  LinearFilter,
  Points,
  ShaderMaterial,
  type Texture,
  Vector3,
  Vector4,
  type WebGLRenderer,
} from "three";
import type { Frame } from "../api/frame";
import { setTriples } from "./attributes";
import { Fullness } from "./fullness";
import fragmentShader from "./liquid.fragment.glsl";
import vertexShader from "./liquid.vertex.glsl";
import type { Actor, Setting } from "./setting";

const EARTH_GRAVITY = 9.81;

/** The particles, as shaded spheres that are paler where they move fast. */
export class Liquid extends Points<BufferGeometry, ShaderMaterial> implements Actor {
  private readonly texture = new Data3DTexture();
  private readonly grid = {
    spacing: { value: 0 },
    gridCorner: { value: new Vector3() },
    gridSize: { value: new Vector3() },
  };
  private fullness?: Fullness;

  constructor(
    private readonly setting: Setting,
    clothDepth: Texture | undefined,
  ) {
    super();
    Object.assign(this.texture, {
      type: ByteType,
      internalFormat: "RGBA8_SNORM",
      minFilter: LinearFilter,
      magFilter: LinearFilter,
    });
    const uniforms = {
      ...this.grid,
      fullness: { value: this.texture },
      viewportHeight: { value: 1 },
      // The speed after a fall through half the domain.
      fastSpeed: { value: Math.sqrt(EARTH_GRAVITY * setting.span) },
      color: { value: setting.liquid },
      sun: { value: setting.sun },
      clothDepth: { value: clothDepth },
    };
    const painted = (defines: Record<string, boolean>): ShaderMaterial =>
      new ShaderMaterial({ vertexShader, fragmentShader, uniforms, defines });
    this.material = painted({ FLAT: setting.flat, CLOTH_DEPTH: clothDepth !== undefined });
    this.customDepthMaterial = painted({});
    this.castShadow = true;
    this.frustumCulled = false;

    const viewport = new Vector4();
    this.onBeforeRender = this.onBeforeShadow = (renderer: WebGLRenderer) => {
      uniforms.viewportHeight.value = renderer.getCurrentViewport(viewport).height;
    };
  }

  update(frame: Frame): void {
    const positions = frame.floats("liquid.position");
    this.visible = positions.length > 0;
    if (!this.visible) return;
    setTriples(this.geometry, "position", positions);
    setTriples(this.geometry, "velocity", frame.floats("liquid.velocity"));
    this.geometry.setDrawRange(0, positions.length / 3);
    this.fullness ??= this.layOutGrid(frame.stats.liquid.particle_volume);
    this.fullness.measure(positions);
    this.texture.needsUpdate = true;
  }

  private layOutGrid(particleVolume: number): Fullness {
    const { box, flat } = this.setting;
    const dimensions = flat ? 2 : 3;
    const inScene = (vector: Vector3): number[] => vector.toArray().slice(0, dimensions);
    const fullness = new Fullness(inScene(box.min), inScene(box.getSize(new Vector3())), particleVolume);
    const [width = 1, height = 1, depth = 1] = fullness.cells;
    this.texture.image = { data: fullness.bytes, width, height, depth };
    this.grid.spacing.value = particleVolume ** (1 / dimensions);
    this.grid.gridCorner.value.fromArray(fullness.corner).subScalar(fullness.cell / 2);
    this.grid.gridSize.value.fromArray(fullness.cells).multiplyScalar(fullness.cell);
    return fullness;
  }
}
