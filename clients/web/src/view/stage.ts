/** What stays still: the domain's outline, the ground and the lights. */

import {
  BoxGeometry,
  DirectionalLight,
  EdgesGeometry,
  Group,
  HemisphereLight,
  LineBasicMaterial,
  LineSegments,
  Mesh,
  type Object3D,
  PlaneGeometry,
  ShaderMaterial,
  Sphere,
  Vector2,
  Vector3,
} from "three";
import fragmentShader from "./ground.fragment.glsl";
import vertexShader from "./ground.vertex.glsl";
import { LAYER } from "./layers";
import type { Uniforms } from "./pass";
import { groundColor, ink, roundStep, type Setting } from "./setting";

const GRID_SQUARES = 12;
const SHADOW_TEXELS = 1024;

export function outlineOf(setting: Setting): Object3D {
  const size = setting.box.getSize(new Vector3());
  const shape = setting.flat ? new PlaneGeometry(size.x, size.y) : new BoxGeometry(size.x, size.y, size.z);
  const look = { color: ink(setting, 1), transparent: true, opacity: 0.16, depthWrite: false };
  const outline = new LineSegments(new EdgesGeometry(shape), new LineBasicMaterial(look));
  setting.box.getCenter(outline.position);
  return outline;
}

/** The floor, with its shade; or in 2D, which has none, the sheet that the scene is drawn on. */
export function groundOf(setting: Setting, shade: Uniforms | undefined): Object3D {
  const { box, flat, span, isDark } = setting;
  const { x, y, z } = box.getSize(new Vector3());
  const size = new Vector2(x, flat ? y : z);
  const fadeDistance = flat ? 0 : 1.5 * span;
  const uniforms = {
    ...shade,
    halfSize: { value: size.clone().divideScalar(2) },
    pitch: { value: roundStep(span, GRID_SQUARES) },
    fadeDistance: { value: fadeDistance },
    background: { value: setting.background },
    surface: { value: groundColor(setting) },
    ruling: { value: groundColor(setting, true) },
    liquid: { value: setting.liquid.color },
    shadowDepth: { value: isDark ? 0.62 : 0.42 },
  };
  const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms, defines: { FLAT: flat } });
  material.depthWrite = false;
  const ground = new Mesh(new PlaneGeometry(size.x + 2 * fadeDistance, size.y + 2 * fadeDistance), material);
  box.getCenter(ground.position);
  if (!flat) ground.translateY(-y / 2).rotateX(-Math.PI / 2);
  ground.renderOrder = -1;
  ground.layers.enable(LAYER.stage);
  return ground;
}

/** The sun, which casts shadows; a weaker light from the other side; and the sky. */
export class Lights extends Group {
  private readonly sun = new DirectionalLight(0xfff6ea, 2.5);

  constructor(setting: Setting) {
    super();
    const { sun } = this;
    const { center, radius } = setting.box.getBoundingSphere(new Sphere());
    sun.target.position.copy(center);
    sun.position.copy(center).addScaledVector(setting.sun, 2 * radius);
    sun.castShadow = true;
    sun.shadow.mapSize.setScalar(SHADOW_TEXELS);
    // The bias is towards the sun. One along the normal would push half of all cloth into its own shadow.
    Object.assign(sun.shadow, { radius: 2, bias: -0.006, intensity: 0.8 });
    const reach = { left: -radius, right: radius, bottom: -radius, top: radius, near: radius / 2, far: 4 * radius };
    Object.assign(sun.shadow.camera, reach);

    const fill = new DirectionalLight(0xe6eeff, 0.5);
    fill.position.set(1, 0.2, -0.1);
    this.add(sun, sun.target, fill, new HemisphereLight(0xe6efff, setting.isDark ? 0xd0ced2 : 0xe2dfdc, 1.25));
    for (const light of this.children) light.layers.enable(LAYER.stage);
  }

  release(): void {
    this.sun.dispose();
  }
}
