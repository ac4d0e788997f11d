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
  ShadowMaterial,
  Vector2,
  Vector3,
} from "three";
import fragmentShader from "./ground.fragment.glsl";
import vertexShader from "./ground.vertex.glsl";
import { ink, roundStep, type Setting } from "./setting";

const GRID_SQUARES = 10;

function outline(setting: Setting, size: Vector3): Object3D {
  const shape = setting.flat ? new PlaneGeometry(size.x, size.y) : new BoxGeometry(size.x, size.y, size.z);
  return new LineSegments(
    new EdgesGeometry(shape),
    new LineBasicMaterial({ color: ink(setting, 1), transparent: true, opacity: 0.2, depthWrite: false }),
  );
}

/** It lies in the XY plane, behind everything else. */
function ground(setting: Setting, size: Vector2): Mesh {
  const fadeDistance = setting.flat ? 0 : 1.2 * setting.span;
  const uniforms = {
    halfSize: { value: size.clone().divideScalar(2) },
    pitch: { value: roundStep(setting.span, GRID_SQUARES) },
    fadeDistance: { value: fadeDistance },
    background: { value: setting.background },
    surface: { value: ink(setting, setting.flat ? 0.05 : 0.15) },
    ruling: { value: ink(setting, setting.flat ? 0.11 : 0.25) },
  };
  const material = new ShaderMaterial({ vertexShader, fragmentShader, uniforms, depthWrite: false });
  const plane = new Mesh(new PlaneGeometry(size.x + 2 * fadeDistance, size.y + 2 * fadeDistance), material);
  plane.renderOrder = -1;
  return plane;
}

function floor(setting: Setting, size: Vector3): Object3D {
  const ruled = ground(setting, new Vector2(size.x, size.z));
  const shadow = new Mesh(ruled.geometry, new ShadowMaterial({ opacity: 0.4, depthWrite: false }));
  shadow.receiveShadow = true;
  return new Group()
    .add(ruled, shadow)
    .translateY(-size.y / 2)
    .rotateX(-Math.PI / 2);
}

function sunlight(setting: Setting, size: Vector3): Object3D[] {
  const radius = size.length() / 2;
  const sun = new DirectionalLight(0xfff6e8, 1.8);
  sun.position.copy(setting.sun).multiplyScalar(2 * radius);
  sun.castShadow = true;
  sun.shadow.mapSize.set(1024, 1024);
  sun.shadow.radius = 4;
  sun.shadow.normalBias = radius / 80;
  const reach = { left: -radius, right: radius, bottom: -radius, top: radius, near: radius / 2, far: 4 * radius };
  Object.assign(sun.shadow.camera, reach);
  return [sun, sun.target];
}

export function stageOf(setting: Setting): Object3D[] {
  const size = setting.box.getSize(new Vector3());
  const centred = new Group().add(outline(setting, size));
  setting.box.getCenter(centred.position);
  if (setting.flat) return [centred.add(ground(setting, new Vector2(size.x, size.y)))];
  // A hemisphere light takes "up" from its position, so it stays outside the group.
  return [centred.add(floor(setting, size), ...sunlight(setting, size)), new HemisphereLight(0xdcebff, 0xc9c4c0, 1.5)];
}
