import { type Object3D, Scene as Picture, WebGLRenderer } from "three";
import type { Frame } from "../api/frame";
import type { Scene, Surface } from "../api/types";
import { CameraRig } from "./camera";
import { Cloth } from "./cloth";
import { ClothDepth } from "./cloth-depth";
import { Liquid } from "./liquid";
import { Obstacle } from "./obstacle";
import { Pins } from "./pins";
import { type Actor, type Setting, settingOf } from "./setting";
import { stageOf } from "./stage";
import { Strip } from "./strip";

const MOST_PIXEL_RATIO = 2;

function createRenderer(canvas: HTMLCanvasElement): WebGLRenderer {
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
  if (!context) {
    throw new Error(
      "This browser has no WebGL 2, so there is no picture. Turn on graphics acceleration, or try another.",
    );
  }
  const renderer = new WebGLRenderer({ canvas, context });
  renderer.localClippingEnabled = true;
  renderer.shadowMap.enabled = true;
  renderer.shadowMap.autoUpdate = false;
  return renderer;
}

function clothActors(scene: Scene, setting: Setting): (Actor & Object3D)[] {
  return Object.entries(scene.cloths ?? {}).flatMap(([name, { shape }]) => {
    const path = `cloths.${name}`;
    return [setting.flat ? new Strip(path, setting) : new Cloth(path, shape, setting), new Pins(path, setting)];
  });
}

function obstacleActors(scene: Scene, surfaces: Record<string, Surface>, setting: Setting): Obstacle[] {
  return Object.entries(scene.obstacles ?? {}).map(
    ([name, { shape }]) =>
      new Obstacle(`obstacles.${name}`, shape, shape.type === "mesh" ? surfaces[name] : undefined, setting),
  );
}

/** Draws a scene's frames on a canvas, and only when the frame, the camera or the canvas has changed. */
export class Viewer {
  private readonly renderer: WebGLRenderer;
  private readonly picture = new Picture();
  private readonly rig: CameraRig;
  private readonly actors: (Actor & Object3D)[];
  private readonly clothDepth: ClothDepth | undefined;
  private readonly resizing = new ResizeObserver(() => this.redraw());
  private frame?: Frame;
  private drawnFrame?: Frame;
  private request = 0;

  /** Throws, with words for the user, where there is no WebGL. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    scene: Scene,
    surfaces: Record<string, Surface>,
  ) {
    const setting = settingOf(scene);
    const cloths = clothActors(scene, setting);
    this.renderer = createRenderer(canvas);
    this.rig = new CameraRig(canvas, setting, scene.view);
    this.clothDepth = cloths.length > 0 && !setting.flat ? new ClothDepth() : undefined;
    this.actors = [
      new Liquid(setting, this.clothDepth?.texture),
      ...cloths,
      ...obstacleActors(scene, surfaces, setting),
    ];
    this.picture.background = setting.background;
    this.picture.add(...stageOf(setting), ...this.actors);

    this.rig.controls.addEventListener("change", () => this.redraw());
    canvas.addEventListener("webglcontextrestored", () => {
      this.drawnFrame = undefined;
      this.redraw();
    });
    this.resizing.observe(canvas);
  }

  /** Of the frames that arrive between two paints, only the last is drawn. */
  show(frame: Frame): void {
    this.frame = frame;
    this.redraw();
  }

  dispose(): void {
    cancelAnimationFrame(this.request);
    this.resizing.disconnect();
    this.rig.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss(); // frees all that is on the GPU
  }

  private redraw(): void {
    this.request ||= requestAnimationFrame(() => {
      this.request = 0;
      if (this.frame) this.draw(this.frame);
    });
  }

  private draw(frame: Frame): void {
    const { renderer, picture, rig } = this;
    if (!this.fitCanvas()) return;
    const isNew = frame !== this.drawnFrame;
    if (isNew) for (const actor of this.actors) actor.update(frame);
    this.clothDepth?.draw(renderer, picture, rig.camera);
    renderer.shadowMap.needsUpdate = isNew;
    renderer.render(picture, rig.camera);
    this.drawnFrame = frame;
    this.canvas.dataset.frame = String(frame.stats.frame);
  }

  /** False if the canvas takes up no room. */
  private fitCanvas(): boolean {
    const { canvas } = this;
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO);
    const width = Math.round(canvas.clientWidth * ratio);
    const height = Math.round(canvas.clientHeight * ratio);
    if (width === 0 || height === 0) return false;
    if (width !== canvas.width || height !== canvas.height) this.renderer.setSize(width, height, false);
    this.rig.fit(width / height);
    return true;
  }
}
