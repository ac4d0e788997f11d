import { Box3, Color, Vector3 } from "three";
import type { Frame } from "../api/frame";
import { isFlat, type Scene, type Vector } from "../api/types";
import type { Look } from "./look";
import { createScales, type Scales } from "./scale";

/** What every part of the picture needs to know about the scene. */
export interface Setting {
  flat: boolean;
  /** The domain, in metres. It has no depth in 2D. */
  box: Box3;
  /** The domain's longest side. */
  span: number;
  /** Points at the sun. */
  sun: Vector3;
  liquid: Color;
  cloth: Color;
  background: Color;
  scales: Scales;
}

/** Something in the picture that changes with the frame. */
export interface Actor {
  update(frame: Frame, look: Look): void;
}

export function point([x, y, z]: Vector): Vector3 {
  return new Vector3(x, y, z);
}

export function settingOf(scene: Scene): Setting {
  const { origin, size } = scene.domain;
  const colors = scene.view?.colors;
  return {
    flat: isFlat(scene),
    box: new Box3(point(origin), point(origin).add(point(size))),
    span: Math.max(...size),
    sun: new Vector3(-0.35, 1, 0.12).normalize(),
    liquid: new Color(colors?.liquid ?? "#0f7fcb"),
    cloth: new Color(colors?.cloth ?? "#f08a3c"),
    background: new Color(colors?.background ?? "#111820"),
    scales: createScales(),
  };
}

/** A grey that stands out from the background, dark or light, by a share from 0 to 1. */
export function ink({ background }: Setting, share: number): Color {
  const seen = background.clone().convertLinearToSRGB();
  const dark = seen.r + seen.g + seen.b < 1.5;
  return seen.lerp(dark ? new Color(0.85, 0.92, 1) : new Color(0.03, 0.06, 0.1), share).convertSRGBToLinear();
}

/** The power of ten, or 2 or 5 times one, that cuts a length into about that many parts. */
export function roundStep(length: number, parts: number): number {
  const wanted = length / parts;
  const power = 10 ** Math.floor(Math.log10(wanted));
  return power * ([1, 2, 5].find((factor) => wanted < 1.5 * factor * power) ?? 10);
}
