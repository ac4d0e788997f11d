import type { Scene } from "../api/types";
import { element } from "../dom";
import { Choice, iconButton, setPressed } from "../ui/controls";
import type { Look } from "../view/look";
import type { Viewer } from "../view/viewer";
import { CLOTH_LOOKS, LIQUID_LOOKS } from "./looks";

function hasAny(...groups: (object | undefined)[]): boolean {
  return groups.some((group) => Object.keys(group ?? {}).length > 0);
}

/** The buttons that choose how a scene is drawn. */
export class LookBar {
  readonly root: HTMLElement;
  private readonly liquid: Choice<Look["liquid"]>;
  private readonly cloth: Choice<Look["cloth"]>;
  private readonly guides: HTMLElement;

  constructor(viewer: Viewer, choose: (look: Partial<Look>) => void) {
    this.liquid = new Choice("Liquid", LIQUID_LOOKS, (liquid) => choose({ liquid }));
    this.cloth = new Choice("Cloth", CLOTH_LOOKS, (cloth) => choose({ cloth }));
    this.guides = iconButton("guides", "Show the domain, taps and pins", () => choose({ guides: !viewer.look.guides }));
    const tools = element(
      "div",
      "choice tools",
      this.guides,
      iconButton("recentre", "Reset the camera", () => viewer.resetCamera()),
    );
    this.root = element("div", "look-bar", this.liquid.root, this.cloth.root, tools);
  }

  show(look: Look, scene: Scene, hasLiquid: boolean): void {
    this.liquid.show(look.liquid);
    this.cloth.show(look.cloth);
    setPressed(this.guides, look.guides);
    this.liquid.root.hidden = !hasLiquid && !hasAny(scene.sources);
    this.cloth.root.hidden = !hasAny(scene.cloths);
  }
}
