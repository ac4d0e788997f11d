import {
  BufferGeometry,
  ByteType,
  Data3DTexture,
  LinearFilter,
  Points,
  ShaderMaterial,
  type ShaderMaterialParameters,
  Vector3,
  Vector4,
} from "three";
import type { Frame } from "../../api/frame";
import { setValues } from "../attributes";
import type { Setting } from "../setting";
import { Fullness } from "./fullness";
import common from "./particles.glsl";

/** A frame with fewer particles than the liquid has is drawn with larger ones. This much change redraws the grid. */
const VOLUME_TOLERANCE = 0.1;

export type Sprites = Points<BufferGeometry, ShaderMaterial>;

/** A frame's particles on the GPU, with how full the space around them is. Each way to draw liquid starts here. */
export class Particles {
  speeds: Float32Array = new Float32Array();
  private readonly geometry = new BufferGeometry();
  private readonly texture = new Data3DTexture();
  /** Those that particles.glsl declares. */
  readonly uniforms = {
    spacing: { value: 0 },
    fullness: { value: this.texture },
    gridCorner: { value: new Vector3() },
    gridSize: { value: new Vector3() },
    gridCell: { value: 0 },
    viewportHeight: { value: 1 },
  };
  private fullness?: Fullness;
  private volume = 0;

  constructor(private readonly setting: Setting) {
    Object.assign(this.texture, {
      type: ByteType,
      internalFormat: "RGBA8_SNORM",
      minFilter: LinearFilter,
      magFilter: LinearFilter,
    });
  }

  get count(): number {
    return this.speeds.length;
  }

  update(frame: Frame): void {
    const positions = frame.floats("liquid.position");
    this.speeds = frame.speeds();
    if (this.count === 0) return;
    setValues(this.geometry, "position", positions);
    setValues(this.geometry, "speed", this.speeds, 1);
    this.geometry.setDrawRange(0, this.count);
    const { particles, particle_volume } = frame.stats.liquid;
    const volume = (particle_volume * particles) / this.count;
    if (Math.abs(volume - this.volume) > VOLUME_TOLERANCE * volume) this.layOutGrid(volume);
    this.fullness?.measure(positions);
    this.texture.needsUpdate = true;
  }

  /** A square for each particle. The vertex shader is given all that particles.glsl has. */
  sprites({ vertexShader, uniforms, ...options }: ShaderMaterialParameters): Sprites {
    const material = new ShaderMaterial({
      ...options,
      vertexShader: common + vertexShader,
      uniforms: { ...this.uniforms, ...uniforms },
    });
    const sprites = new Points(this.geometry, material);
    sprites.frustumCulled = false;
    sprites.onBeforeRender = (renderer) => {
      this.uniforms.viewportHeight.value = renderer.getCurrentViewport(new Vector4()).height;
    };
    return sprites;
  }

  dispose(): void {
    this.geometry.dispose();
    this.texture.dispose();
  }

  private layOutGrid(particleVolume: number): void {
    const { uniforms, setting } = this;
    const dimensions = setting.flat ? 2 : 3;
    const inScene = (vector: Vector3): number[] => vector.toArray().slice(0, dimensions);
    const fullness = new Fullness(
      inScene(setting.box.min),
      inScene(setting.box.getSize(new Vector3())),
      particleVolume,
    );
    const [width = 1, height = 1, depth = 1] = fullness.cells;
    this.texture.dispose(); // its size on the GPU is fixed
    this.texture.image = { data: fullness.bytes, width, height, depth };
    uniforms.spacing.value = particleVolume ** (1 / dimensions);
    uniforms.gridCell.value = fullness.cell;
    uniforms.gridCorner.value.fromArray(fullness.corner).subScalar(fullness.cell / 2);
    uniforms.gridSize.value.fromArray(fullness.cells).multiplyScalar(fullness.cell);
    this.fullness = fullness;
    this.volume = particleVolume;
  }
}
