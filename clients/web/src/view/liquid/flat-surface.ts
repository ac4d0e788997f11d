import { type Camera, HalfFloatType, type WebGLRenderer, WebGLRenderTarget } from "three";
import { disposeOf } from "../dispose";
import { ADDING, drawInto, fitToCanvas, Screen } from "../pass";
import type { Setting } from "../setting";
import blobFragment from "./blob.fragment.glsl";
import blobVertex from "./blob.vertex.glsl";
import surfaceShader from "./flat-surface.fragment.glsl";
import type { Particles, Sprites } from "./particles";
import common from "./particles.glsl";

/** Liquid in 2D as one shape: a contour of the sum of a blob at each particle (Blinn 1982). */
export class FlatSurface extends Screen {
  private readonly blobs: Sprites;
  private readonly field: WebGLRenderTarget;

  constructor(particles: Particles, { liquid, box, isDark }: Setting) {
    const field = new WebGLRenderTarget(1, 1, { type: HalfFloatType, depthBuffer: false });
    const uniforms = {
      ...particles.uniforms,
      field: { value: field.texture },
      color: { value: liquid.color },
      murk: { value: liquid.murk },
      lowCorner: { value: box.min },
      highCorner: { value: box.max },
    };
    // The edge is paler than the body on a dark page, and deeper on a light one.
    const defines = { EDGE_DEPTH: isDark ? "0.2" : "0.9" };
    super(common + surfaceShader, uniforms, { defines, transparent: true, depthTest: false });
    this.field = field;
    this.renderOrder = -1;
    this.blobs = particles.sprites({
      ...ADDING,
      vertexShader: blobVertex,
      fragmentShader: blobFragment,
      uniforms: { frothSpeed: { value: liquid.frothSpeed } },
      defines: { BLOB_RADIUS: "4.6" }, // spacings
    });
  }

  prepare(renderer: WebGLRenderer, camera: Camera): void {
    fitToCanvas(renderer, this.field);
    drawInto(renderer, this.field, this.blobs, camera);
  }

  release(): void {
    disposeOf(this.blobs);
    this.field.dispose();
  }
}
