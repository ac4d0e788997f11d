import {
  type Camera,
  Color,
  FloatType,
  NearestFilter,
  type Texture,
  Vector2,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { disposeOf } from "../dispose";
import { drawInto, fitToCanvas, Screen, type Uniforms } from "../pass";
import type { Setting } from "../setting";
import layer from "./layer.glsl";
import type { Particles, Sprites } from "./particles";
import common from "./particles.glsl";
import smoothShader from "./smooth.fragment.glsl";
import sphere from "./sphere.glsl";
import splatFragment from "./splat.fragment.glsl";
import splatVertex from "./splat.vertex.glsl";
import surfaceShader from "./surface.fragment.glsl";

/** The filter's passes, in grains (see layer.glsl). The directions differ, and the last are short, to leave no streaks. */
const REACHES: [number, number][] = [
  [1.7, 0],
  [0, 1.7],
  [0.8, 0.8],
  [0.8, -0.8],
  [0.5, 0],
  [0, 0.5],
];

function layerTarget(depthBuffer: boolean): WebGLRenderTarget {
  return new WebGLRenderTarget(1, 1, {
    type: FloatType,
    minFilter: NearestFilter,
    magFilter: NearestFilter,
    depthBuffer,
  });
}

/** Liquid in 3D as one surface, found in screen space: the spheres' depths are drawn, smoothed, and then shaded. */
export class Surface extends Screen {
  private readonly splats: Sprites;
  private readonly smoothing: Screen;
  private readonly targets = [layerTarget(true), layerTarget(false)] as const;
  private readonly inputs;

  constructor(particles: Particles, backdrop: Uniforms, setting: Setting) {
    const inputs = { layer: { value: null as Texture | null }, reach: { value: new Vector2() } };
    const uniforms = {
      ...particles.uniforms,
      ...backdrop,
      ...inputs,
      color: { value: setting.liquid.color },
      murk: { value: setting.liquid.murk },
      frothSpeed: { value: setting.liquid.frothSpeed },
      foam: { value: setting.liquid.foam },
      sun: { value: setting.sun },
      sky: { value: new Color(setting.isDark ? "#b4d6f5" : "#f4f9ff") },
    };
    super(common + layer + surfaceShader, uniforms, { transparent: true });
    this.inputs = inputs;
    this.renderOrder = -1; // before glass and guides, which it may hide
    this.splats = particles.sprites({ vertexShader: splatVertex, fragmentShader: sphere + splatFragment, uniforms });
    this.smoothing = new Screen(layer + smoothShader, uniforms);
  }

  /** Finds the surface. The backdrop must have been drawn. */
  prepare(renderer: WebGLRenderer, camera: Camera): void {
    let [from, to] = this.targets;
    fitToCanvas(renderer, from, to);
    drawInto(renderer, from, this.splats, camera);
    for (const reach of REACHES) {
      this.inputs.layer.value = from.texture;
      this.inputs.reach.value.fromArray(reach);
      drawInto(renderer, to, this.smoothing, camera);
      [from, to] = [to, from];
    }
    this.inputs.layer.value = from.texture;
  }

  release(): void {
    disposeOf(this.splats, this.smoothing);
    for (const target of this.targets) target.dispose();
  }
}
