import { type Camera, Scene as Graph, type Object3D, type WebGLRenderer } from "three";
import type { Frame } from "../api/frame";
import type { Scene, Surface } from "../api/types";
import { Cloth } from "./cloth";
import { ClothDepth } from "./cloth-depth";
import { Liquid } from "./liquid";
import type { Look } from "./look";
import { Obstacle } from "./obstacle";
import { Pins } from "./pins";
import type { Legend } from "./scale";
import type { Actor, Setting } from "./setting";
import { stageOf } from "./stage";
import { Strip } from "./strip";

/** What a picture is built from. Most edits change none of it. */
function buildKey({ domain, view, cloths = {}, obstacles = {} }: Scene): string {
  const shapes = Object.entries(obstacles).map(([name, { shape }]) => [name, shape]);
  return JSON.stringify([domain, view, Object.keys(cloths), shapes]);
}

/** All that is drawn of one scene. */
export class Picture {
  readonly cloths: (Cloth | Strip)[];
  private readonly graph = new Graph();
  private readonly liquid: Liquid;
  private readonly actors: (Actor & Object3D)[];
  private readonly clothDepth: ClothDepth | undefined;

  constructor(
    private readonly scene: Scene,
    surfaces: Record<string, Surface>,
    readonly setting: Setting,
  ) {
    this.cloths = Object.entries(scene.cloths ?? {}).map(([name, { shape }]) =>
      setting.flat ? new Strip(name, setting) : new Cloth(name, shape, setting),
    );
    const pins = this.cloths.map(({ name }) => new Pins(`cloths.${name}`, setting));
    const obstacles = Object.entries(scene.obstacles ?? {}).map(
      ([name, { shape }]) =>
        new Obstacle(`obstacles.${name}`, shape, shape.type === "mesh" ? surfaces[name] : undefined, setting),
    );
    this.clothDepth = this.cloths.length > 0 && !setting.flat ? new ClothDepth() : undefined;
    this.liquid = new Liquid(setting, this.clothDepth?.texture);
    this.actors = [this.liquid, ...this.cloths, ...pins, ...obstacles];
    this.graph.background = setting.background;
    this.graph.add(...stageOf(setting), ...this.actors);
  }

  get hasLiquid(): boolean {
    return this.liquid.visible;
  }

  /** False if the edited scene needs a new picture. */
  takeEdit(scene: Scene): boolean {
    return buildKey(scene) === buildKey(this.scene);
  }

  update(frame: Frame, look: Look): void {
    if (look.cloth === "tension") {
      this.setting.scales.tension.fit(this.cloths.map(({ name }) => frame.floats(`cloths.${name}.tension`)));
    }
    for (const actor of this.actors) actor.update(frame, look);
  }

  draw(renderer: WebGLRenderer, camera: Camera, isNew: boolean): void {
    this.clothDepth?.draw(renderer, this.graph, camera);
    renderer.shadowMap.needsUpdate = isNew;
    renderer.render(this.graph, camera);
  }

  legends(look: Look): Legend[] {
    const { scales } = this.setting;
    const liquid = look.liquid === "particles" && this.liquid.visible ? [scales.speed] : [];
    const cloth = look.cloth !== "plain" && this.cloths.length > 0 ? [scales[look.cloth]] : [];
    return [...liquid, ...cloth].map((scale) => scale.legend());
  }
}
