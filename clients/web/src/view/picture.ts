import { type Camera, Scene as Graph, type Object3D, type WebGLRenderer } from "three";
import type { Frame } from "../api/frame";
import type { Scene, Surface } from "../api/types";
import { Cloth } from "./cloth";
import { disposeOf } from "./dispose";
import { Dye } from "./dye";
import { Liquid } from "./liquid/liquid";
import type { Look } from "./look";
import { Obstacle } from "./obstacle";
import { openingsOf } from "./opening";
import { Pins } from "./pins";
import type { Legend } from "./scale";
import type { WetScene } from "./scene";
import { type Actor, clothColor, isWet, type Setting, settingOf } from "./setting";
import { Shade } from "./shade";
import { groundOf, Lights, outlineOf } from "./stage";
import { Strip } from "./strip";

type Cast = (Actor & Object3D)[];

/** Of all that an edit can change, what takes a new picture. */
function buildKey(scene: Scene): string {
  return JSON.stringify([scene.view?.colors, isWet(scene)]);
}

function openingsKey({ sources, sinks }: WetScene): string {
  return JSON.stringify([sources, sinks]);
}

function clothsOf(scene: Scene, setting: Setting): (Cloth | Strip)[] {
  return Object.entries(scene.cloths ?? {}).map(([name, fabric]) => {
    const dye = new Dye(`cloths.${name}`, clothColor(scene, name), setting.scales);
    return setting.flat ? new Strip(name, dye, setting) : new Cloth(name, dye, fabric);
  });
}

function obstaclesOf(scene: Scene, surfaces: Record<string, Surface>, setting: Setting): Cast {
  return Object.entries(scene.obstacles ?? {}).map(
    ([name, { shape, solid }]) =>
      new Obstacle(
        `obstacles.${name}`,
        shape,
        shape.type === "mesh" ? surfaces[name] : undefined,
        solid === false,
        setting,
      ),
  );
}

/** All that is drawn of one scene, and the order of the passes that draw it. */
export class Picture {
  readonly setting: Setting;
  readonly cloths: (Cloth | Strip)[];
  private readonly graph = new Graph();
  private readonly liquid: Liquid;
  private readonly outline: Object3D;
  private readonly actors: Cast;
  private readonly lights: Lights | undefined;
  private readonly shade: Shade | undefined;
  private openings: Cast;
  private hasMoved = true;

  constructor(
    private scene: Scene,
    surfaces: Record<string, Surface>,
    prefersDark: boolean,
  ) {
    const setting = settingOf(scene, prefersDark);
    this.setting = setting;
    this.cloths = clothsOf(scene, setting);
    this.liquid = new Liquid(this.graph, setting);
    const pins = this.cloths.map(({ name }) => new Pins(`cloths.${name}`, setting));
    this.actors = [this.liquid, ...this.cloths, ...pins, ...obstaclesOf(scene, surfaces, setting)];
    this.openings = openingsOf(scene, setting);
    this.outline = outlineOf(setting);
    if (!setting.flat) {
      this.shade = new Shade(this.liquid.particles, setting);
      this.lights = new Lights(setting);
      this.graph.add(this.lights);
    }
    this.graph.background = setting.background;
    this.graph.add(groundOf(setting, this.shade?.uniforms), this.outline, ...this.actors, ...this.openings);
  }

  get hasLiquid(): boolean {
    return this.liquid.visible;
  }

  /** False if the edited scene needs a new picture. */
  takeEdit(scene: Scene): boolean {
    if (buildKey(scene) !== buildKey(this.scene)) return false;
    if (openingsKey(scene) !== openingsKey(this.scene)) {
      disposeOf(...this.openings);
      for (const opening of this.openings) opening.removeFromParent();
      this.openings = openingsOf(scene, this.setting);
      for (const opening of this.openings) this.graph.add(opening);
    }
    this.scene = scene;
    return true;
  }

  update(frame: Frame, look: Look): void {
    if (look.cloth === "tension") {
      this.setting.scales.tension.fit(this.cloths.map(({ name }) => frame.floats(`cloths.${name}.tension`)));
    }
    for (const actor of [...this.actors, ...this.openings]) actor.update(frame, look);
    this.outline.visible = look.guides;
    this.hasMoved = true;
  }

  draw(renderer: WebGLRenderer, camera: Camera): void {
    if (this.hasMoved) this.shade?.draw(renderer, this.graph);
    renderer.shadowMap.needsUpdate = this.hasMoved;
    this.hasMoved = false;
    this.liquid.prepare(renderer, camera);
    renderer.render(this.graph, camera);
  }

  legends(look: Look): Legend[] {
    const { scales } = this.setting;
    const liquid = look.liquid === "particles" && this.hasLiquid ? [scales.speed] : [];
    const cloth = look.cloth !== "plain" && this.cloths.length > 0 ? [scales[look.cloth]] : [];
    return [...liquid, ...cloth].map((scale) => scale.legend());
  }

  dispose(): void {
    disposeOf(this.graph);
    this.liquid.release();
    this.lights?.release();
    this.shade?.dispose();
  }
}
