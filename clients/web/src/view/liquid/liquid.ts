import { type Camera, Group, type Scene, type WebGLRenderer } from "three";
import type { Frame } from "../../api/frame";
import { Backdrop } from "../backdrop";
import type { Look } from "../look";
import type { Actor, Setting } from "../setting";
import { beadsOf } from "./beads";
import { FlatSurface } from "./flat-surface";
import { Particles, type Sprites } from "./particles";
import { Surface } from "./surface";

/** The liquid, as a surface or as beads. */
export class Liquid extends Group implements Actor {
  readonly particles: Particles;
  private readonly backdrop: Backdrop;
  private readonly beads: Sprites;
  private readonly surface: Surface | FlatSurface;

  /** `graph` has all that the liquid may hide, or be hidden by. */
  constructor(
    graph: Scene,
    private readonly setting: Setting,
  ) {
    super();
    const particles = new Particles(setting);
    this.particles = particles;
    this.backdrop = new Backdrop(graph);
    this.beads = beadsOf(particles, this.backdrop.uniforms, setting);
    this.surface = setting.flat
      ? new FlatSurface(particles, setting)
      : new Surface(particles, this.backdrop.uniforms, setting);
    this.add(this.beads, this.surface);
    this.visible = false;
  }

  update(frame: Frame, look: Look): void {
    this.particles.update(frame);
    this.visible = this.particles.count > 0;
    this.surface.visible = look.liquid === "surface";
    this.beads.visible = look.liquid === "particles";
    if (this.beads.visible) this.setting.scales.speed.fit([this.particles.speeds]);
  }

  /** The passes that come before the picture itself. */
  prepare(renderer: WebGLRenderer, camera: Camera): void {
    if (!this.visible) return;
    if (!this.setting.flat) this.backdrop.draw(renderer, camera, this.surface.visible ? "all" : "depth");
    if (this.surface.visible) this.surface.prepare(renderer, camera);
  }

  release(): void {
    this.particles.dispose();
    this.backdrop.dispose();
    this.surface.release();
  }
}
