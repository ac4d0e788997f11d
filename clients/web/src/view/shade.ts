import {
  DoubleSide,
  Matrix4,
  MeshBasicMaterial,
  OrthographicCamera,
  type Scene,
  Sphere,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import blurShader from "./blur.fragment.glsl";
import { disposeOf } from "./dispose";
import { LAYER } from "./layers";
import type { Particles, Sprites } from "./liquid/particles";
import { ADDING, drawInto, Screen } from "./pass";
import type { Setting } from "./setting";
import fragmentShader from "./shade.fragment.glsl";
import vertexShader from "./shade.vertex.glsl";

const TEXELS = 256;
/** Between the blur's samples, in texels. */
const STRIDE = 1.4;
/** Room for the blur around the domain. */
const MARGIN = 1.1;

/** The soft shadow on the ground: the scene as the sun sees it, blurred. Red is solids, and green the depth of liquid. */
export class Shade {
  private readonly sharp = new WebGLRenderTarget(TEXELS, TEXELS, { depthBuffer: false });
  private readonly halfBlurred = this.sharp.clone();
  private readonly camera: OrthographicCamera;
  private readonly solid = new MeshBasicMaterial({ color: 0xff0000, side: DoubleSide });
  private readonly liquid: Sprites;
  private readonly inputs = { source: { value: this.sharp.texture }, stride: { value: new Vector2() } };
  private readonly blur = new Screen(blurShader, this.inputs);
  readonly uniforms = { shade: { value: this.sharp.texture }, toShade: { value: new Matrix4() } };

  constructor(
    private readonly particles: Particles,
    { box, sun, liquid }: Setting,
  ) {
    const { center, radius } = box.getBoundingSphere(new Sphere());
    const reach = MARGIN * radius;
    this.camera = new OrthographicCamera(-reach, reach, reach, -reach, -reach, reach);
    this.camera.position.copy(center);
    this.camera.lookAt(center.sub(sun));
    this.camera.updateMatrixWorld();
    this.uniforms.toShade.value.multiplyMatrices(this.camera.projectionMatrix, this.camera.matrixWorldInverse);
    this.liquid = particles.sprites({
      ...ADDING,
      vertexShader,
      fragmentShader,
      uniforms: { murk: { value: liquid.murk } },
    });
  }

  draw(renderer: WebGLRenderer, graph: Scene): void {
    this.drawSolids(renderer, graph);
    if (this.particles.count > 0) {
      renderer.autoClear = false;
      drawInto(renderer, this.sharp, this.liquid, this.camera);
      renderer.autoClear = true;
    }
    this.blurAlong(renderer, this.sharp, this.halfBlurred, [STRIDE, 0]);
    this.blurAlong(renderer, this.halfBlurred, this.sharp, [0, STRIDE]);
  }

  dispose(): void {
    disposeOf(this.liquid, this.blur);
    for (const held of [this.sharp, this.halfBlurred, this.solid]) held.dispose();
  }

  private drawSolids(renderer: WebGLRenderer, graph: Scene): void {
    const { background } = graph;
    Object.assign(graph, { background: null, overrideMaterial: this.solid });
    this.camera.layers.set(LAYER.solid);
    drawInto(renderer, this.sharp, graph, this.camera);
    this.camera.layers.set(LAYER.screen);
    Object.assign(graph, { background, overrideMaterial: null });
  }

  private blurAlong(renderer: WebGLRenderer, from: WebGLRenderTarget, to: WebGLRenderTarget, texels: number[]): void {
    this.inputs.source.value = from.texture;
    this.inputs.stride.value.fromArray(texels).divideScalar(TEXELS);
    drawInto(renderer, to, this.blur, this.camera);
  }
}
