import { WebGLRenderer } from "three";
import type { Frame } from "../api/frame";
import type { Scene, Surface } from "../api/types";
import { CameraRig, type Pose } from "./camera";
import { steerByKey } from "./camera-keys";
import { Grabber, type GrabHandler, type GrabScene } from "./grab";
import { DEFAULT_LOOK, type Look } from "./look";
import { Pace } from "./pace";
import { Picture } from "./picture";
import type { Legend } from "./scale";

export type { Drag, GrabHandler, Hit, Point } from "./grab";
export { DEFAULT_LOOK, type Legend, type Look, type Pose };

const MOST_PIXEL_RATIO = 2;
/** The surface's cost goes by the pixel, so a dense screen gets no more than these. */
const MOST_PIXELS = 3_000_000;
/** The surface cannot be drawn without this extension. */
const FLOAT_TARGETS = "EXT_color_buffer_float";

function contextOf(canvas: HTMLCanvasElement): WebGL2RenderingContext {
  const context = canvas.getContext("webgl2", { antialias: true, alpha: false });
  if (context) return context;
  throw new Error(
    "This browser has no WebGL 2, so there is no picture. Turn on graphics acceleration, or try another.",
  );
}

/**
 * Draws a scene's frames on a canvas, and only when something has changed. Its events are "camera" when the pose has
 * changed, "drawn" after each draw, and "slow" when it has fallen back from the liquid's surface to particles.
 */
export class Viewer extends EventTarget {
  /** Called when a pointer goes down on a cloth. */
  onGrab: GrabHandler | undefined;
  private readonly renderer: WebGLRenderer;
  private readonly pace: Pace;
  private readonly rig: CameraRig;
  private readonly resizing = new ResizeObserver(() => this.redraw());
  private readonly listening = new AbortController();
  private readonly darkScheme = matchMedia("(prefers-color-scheme: dark)");
  private picture: Picture;
  private currentLook: Readonly<Look> = DEFAULT_LOOK;
  private insists = false;
  private frame?: Frame;
  /** The picture has yet to take in the frame or the look. */
  private isStale = true;
  private wantsDraw = false;
  private request = 0;

  /** Throws, with words for the user, where there is no WebGL. */
  constructor(
    private readonly canvas: HTMLCanvasElement,
    private scene: Scene,
    private surfaces: Record<string, Surface>,
  ) {
    super();
    const context = contextOf(canvas);
    this.renderer = new WebGLRenderer({ canvas, context });
    this.renderer.localClippingEnabled = true;
    this.renderer.shadowMap.enabled = true;
    this.renderer.shadowMap.autoUpdate = false;
    this.pace = new Pace(context);
    this.picture = new Picture(scene, surfaces, this.darkScheme.matches);
    this.rig = new CameraRig(canvas, this.picture.setting, scene.view);
    this.listen();
  }

  get look(): Readonly<Look> {
    return this.currentLook;
  }

  /** `insist` says whether the surface is to stay however slow it is. It holds until it is given again. */
  setLook(look: Partial<Look>, { insist = this.insists }: { insist?: boolean } = {}): void {
    this.currentLook = { ...this.currentLook, ...look };
    this.insists = insist;
    this.pace.reset();
    this.refresh();
  }

  get pose(): Pose {
    return this.rig.pose;
  }

  set pose(pose: Pose) {
    this.rig.pose = pose;
  }

  resetCamera(): void {
    this.rig.reset();
  }

  /** One for each quantity that is shown by colour. Their ranges follow the frames: read them after "drawn". */
  legends(): Legend[] {
    return this.picture.legends(this.look);
  }

  /** Takes in an edit. The camera stays. */
  setScene(scene: Scene, surfaces: Record<string, Surface>): void {
    this.scene = scene;
    this.surfaces = surfaces;
    if (this.picture.takeEdit(scene)) this.refresh();
    else this.rebuild();
  }

  /** Of the frames that arrive between two draws, only the last is drawn. */
  show(frame: Frame): void {
    this.frame = frame;
    this.refresh();
  }

  /** The picture as a PNG. */
  snapshot(): Promise<Blob> {
    return new Promise((resolve, reject) => {
      const fail = (): void => reject(new Error("There is no picture to save yet."));
      // The canvas keeps its pixels only until the browser next paints.
      if (this.draw()) this.canvas.toBlob((png) => (png ? resolve(png) : fail()), "image/png");
      else fail();
    });
  }

  dispose(): void {
    cancelAnimationFrame(this.request);
    this.listening.abort();
    this.resizing.disconnect();
    this.rig.controls.dispose();
    this.renderer.dispose();
    this.renderer.forceContextLoss(); // frees all that is on the GPU
  }

  private listen(): void {
    const { canvas, rig } = this;
    const { signal } = this.listening;
    const steer = (event: KeyboardEvent): void => {
      if (!steerByKey(rig, event)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    canvas.tabIndex = 0;
    canvas.addEventListener("keydown", steer, { signal });
    canvas.addEventListener("webglcontextrestored", () => this.setLook({}), { signal });
    this.darkScheme.addEventListener("change", () => this.rebuild(), { signal });
    rig.controls.addEventListener("change", () => {
      this.redraw();
      this.dispatchEvent(new Event("camera"));
    });
    new Grabber(canvas, () => this.grabScene(), signal);
    this.resizing.observe(canvas);
  }

  private grabScene(): GrabScene {
    const { camera, metresPerPixel } = this.rig;
    const { cloths, setting } = this.picture;
    return { camera, metresPerPixel, cloths, box: setting.box, handler: this.onGrab };
  }

  private rebuild(): void {
    this.picture.dispose();
    this.picture = new Picture(this.scene, this.surfaces, this.darkScheme.matches);
    this.refresh();
  }

  private refresh(): void {
    this.isStale = true;
    this.redraw();
  }

  private redraw(): void {
    this.wantsDraw = true;
    this.awaitPaint();
  }

  private awaitPaint(): void {
    if (this.listening.signal.aborted) return;
    this.request ||= requestAnimationFrame(() => {
      this.request = 0;
      this.paint();
    });
  }

  private paint(): void {
    if (this.pace.isBusy(performance.now())) {
      this.awaitPaint();
      return;
    }
    if (!this.wantsDraw) return;
    if (this.pace.isSlow && !this.insists && this.picture.hasLiquid) this.fallBack();
    this.draw();
  }

  private fallBack(): void {
    if (this.look.liquid !== "surface") return;
    this.setLook({ liquid: "particles" });
    this.dispatchEvent(new Event("slow"));
  }

  /** False if there is nothing to draw, or no room for it. */
  private draw(): boolean {
    const { frame, picture } = this;
    if (!frame || !this.fitCanvas()) return false;
    if (!this.renderer.extensions.has(FLOAT_TARGETS)) this.fallBack();
    if (this.isStale) picture.update(frame, this.look);
    this.isStale = this.wantsDraw = false;
    picture.draw(this.renderer, this.rig.camera);
    this.pace.sent(performance.now());
    this.awaitPaint();
    this.canvas.dataset.frame = String(frame.stats.frame);
    this.dispatchEvent(new Event("drawn"));
    return true;
  }

  /** False if the canvas takes up no room. */
  private fitCanvas(): boolean {
    const { canvas } = this;
    const affordable = Math.sqrt(MOST_PIXELS / (canvas.clientWidth * canvas.clientHeight));
    const ratio = Math.min(devicePixelRatio, MOST_PIXEL_RATIO, Math.max(affordable, 1));
    const width = Math.round(canvas.clientWidth * ratio);
    const height = Math.round(canvas.clientHeight * ratio);
    if (width === 0 || height === 0) return false;
    if (width !== canvas.width || height !== canvas.height) this.renderer.setSize(width, height, false);
    this.rig.fit(width / height);
    return true;
  }
}
