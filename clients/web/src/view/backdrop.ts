import {
  type Camera,
  DepthTexture,
  DoubleSide,
  MeshBasicMaterial,
  type Scene,
  SRGBColorSpace,
  type WebGLRenderer,
  WebGLRenderTarget,
} from "three";
import { LAYER } from "./layers";
import { drawInto, fitToCanvas } from "./pass";

/** The picture without the liquid: what shows through it, and how far away the nearest solid is at each pixel. */
export class Backdrop {
  private readonly target = new WebGLRenderTarget(1, 1, {
    depthTexture: new DepthTexture(1, 1),
    colorSpace: SRGBColorSpace,
  });
  private readonly unlit = new MeshBasicMaterial({ side: DoubleSide, colorWrite: false });
  readonly uniforms = { backdrop: { value: this.target.texture }, solidDepth: { value: this.target.depthTexture } };

  constructor(private readonly graph: Scene) {}

  draw(renderer: WebGLRenderer, camera: Camera, what: "depth" | "all"): void {
    const { graph, target } = this;
    fitToCanvas(renderer, target);
    camera.layers.set(LAYER.solid);
    if (what === "all") camera.layers.enable(LAYER.stage);
    else graph.overrideMaterial = this.unlit;
    drawInto(renderer, target, graph, camera);
    camera.layers.set(LAYER.screen);
    graph.overrideMaterial = null;
  }

  dispose(): void {
    this.target.dispose();
    this.unlit.dispose();
  }
}
