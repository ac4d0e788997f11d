/** Tools for drawing that is done off the screen. */

import {
  BufferGeometry,
  type Camera,
  CustomBlending,
  Float32BufferAttribute,
  type IUniform,
  Mesh,
  type Object3D,
  OneFactor,
  ShaderMaterial,
  type ShaderMaterialParameters,
  type WebGLRenderer,
  type WebGLRenderTarget,
} from "three";
import vertexShader from "./screen.vertex.glsl";

export type Uniforms = Record<string, IUniform>;

/** For a material whose fragments are summed. */
export const ADDING = { blending: CustomBlending, blendSrc: OneFactor, blendDst: OneFactor, depthTest: false } as const;

/** One triangle that covers the screen, to run a fragment shader at every pixel. */
export class Screen extends Mesh<BufferGeometry, ShaderMaterial> {
  constructor(fragmentShader: string, uniforms: Uniforms, options: ShaderMaterialParameters = {}) {
    const corners = new Float32BufferAttribute([-1, -1, 0, 3, -1, 0, -1, 3, 0], 3);
    const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms, ...options });
    super(new BufferGeometry().setAttribute("position", corners), material);
    this.frustumCulled = false;
  }
}

/** Clears the target to zeros, or to a scene's background, and draws on it. */
export function drawInto(renderer: WebGLRenderer, target: WebGLRenderTarget, object: Object3D, camera: Camera): void {
  renderer.setRenderTarget(target);
  renderer.setClearColor(0, 0);
  renderer.render(object, camera);
  renderer.setRenderTarget(null);
}

export function fitToCanvas({ domElement }: WebGLRenderer, ...targets: WebGLRenderTarget[]): void {
  for (const target of targets) target.setSize(domElement.width, domElement.height);
}
