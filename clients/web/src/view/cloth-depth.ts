import {
  type Camera,
  DepthTexture,
  DoubleSide,
  MeshBasicMaterial,
  type Scene,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";

/** Objects on this layer, besides the usual one, are cloth. */
export const CLOTH_LAYER = 1;

/** How far away the nearest cloth is at each pixel. */
export class ClothDepth {
  readonly texture = new DepthTexture(1, 1);
  private readonly target = new WebGLRenderTarget(1, 1, { depthTexture: this.texture });
  private readonly material = new MeshBasicMaterial({ side: DoubleSide, colorWrite: false });

  draw(renderer: WebGLRenderer, scene: Scene, camera: Camera): void {
    this.target.setSize(renderer.domElement.width, renderer.domElement.height);
    scene.overrideMaterial = this.material;
    camera.layers.set(CLOTH_LAYER);
    renderer.setRenderTarget(this.target);
    renderer.render(scene, camera);
    renderer.setRenderTarget(null);
    camera.layers.set(0);
    scene.overrideMaterial = null;
  }
}
