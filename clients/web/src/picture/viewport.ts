import type { Frame } from "../api/frame";
import type { Scene, Surface } from "../api/types";
import { element, withAttributes } from "../dom";
import { Notice, tell } from "../ui/notices";
import type { Look } from "../view/look";
import { Viewer } from "../view/viewer";
import { legendOf } from "./legends";
import { LookBar } from "./look-bar";

const CLOTH_TENSORS = ["position", "triangles", "uv", "wetness", "tension", "pin"];

function canDraw(frame: Frame, { cloths = {}, obstacles = {} }: Scene): boolean {
  const needed = [
    "liquid.position",
    ...Object.keys(cloths).flatMap((name) => CLOTH_TENSORS.map((tensor) => `cloths.${name}.${tensor}`)),
    ...Object.keys(obstacles).map((name) => `obstacles.${name}.transform`),
  ];
  return needed.every((name) => frame.has(name));
}

/** A scene's picture, with its buttons and legends. Its event is "change", when the camera or the look has changed. */
export class Viewport extends EventTarget {
  readonly canvas = withAttributes(element("canvas", ""), {
    "aria-label": "The simulation. Arrow keys move the camera.",
  });
  readonly root = element("div", "viewport", this.canvas);
  /** Absent where there is no WebGL. */
  readonly viewer?: Viewer;
  /** What the user has chosen, apart from what a slow GPU has forced. */
  chosenLook: Partial<Look> = {};
  private readonly legends = element("div", "legends");
  private readonly bar?: LookBar;
  private readonly homePose?: string;
  private shownLegends = "";
  private hasLiquid = false;

  constructor(
    private scene: Scene,
    private readonly surfaces: Record<string, Surface>,
  ) {
    super();
    try {
      this.viewer = new Viewer(this.canvas, scene, surfaces);
    } catch (error) {
      const notice = new Notice();
      notice.show(error);
      this.root.append(notice.root);
      return;
    }
    this.homePose = this.viewer.pose.join();
    this.bar = new LookBar(this.viewer, (look) => this.choose(look));
    this.root.append(this.bar.root, this.legends);
    this.viewer.addEventListener("drawn", () => this.refresh());
    this.viewer.addEventListener("camera", () => this.dispatchEvent(new Event("change")));
    this.viewer.addEventListener("slow", () => tell("Showing particles, since this GPU draws the surface slowly."));
    this.refresh();
  }

  /** Undefined while the camera is where the scene puts it. */
  get camera(): number[] | undefined {
    const pose = this.viewer?.pose;
    return pose?.join() === this.homePose ? undefined : pose;
  }

  set camera(pose: number[] | undefined) {
    if (pose && this.viewer) this.viewer.pose = pose;
  }

  choose(look: Partial<Look>): void {
    this.chosenLook = { ...this.chosenLook, ...look };
    this.viewer?.setLook(look, { insist: this.chosenLook.liquid !== undefined });
    this.refresh();
    this.dispatchEvent(new Event("change"));
  }

  setScene(scene: Scene): void {
    this.scene = scene;
    this.viewer?.setScene(scene, this.surfaces);
  }

  /** False, and the picture stays, if a job left out of the frame what is needed to draw it. */
  show(frame: Frame): boolean {
    if (!canDraw(frame, this.scene)) return false;
    this.hasLiquid ||= frame.stats.liquid.particles > 0;
    this.viewer?.show(frame);
    return true;
  }

  dispose(): void {
    this.viewer?.dispose();
  }

  private refresh(): void {
    if (!this.viewer) return;
    this.bar?.show(this.viewer.look, this.scene, this.hasLiquid);
    const legends = this.viewer.legends();
    if (JSON.stringify(legends) !== this.shownLegends) this.legends.replaceChildren(...legends.map(legendOf));
    this.shownLegends = JSON.stringify(legends);
  }
}
