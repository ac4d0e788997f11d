import { Box3, Color, Vector3 } from "three";
import type { Frame } from "../api/frame";
import { isFlat, type Scene, type Vector } from "../api/types";
import type { Look } from "./look";
import { createScales, type Scales } from "./scale";

import type { WetScene } from "./scene";

const BACKGROUNDS = { dark: "#111820", light: "#f3f5f8" };
const WATER = "#098bce";
/** How much of the liquid's colour spray has. White would be lost on a light page. */
const FOAM_TINT = { dark: 0.16, light: 0.3 };
/** None is blue, so that water shows on each. */
const CLOTHS = ["#f08a3c", "#ece2cc", "#d9534f", "#5fae8b", "#f0c24b", "#9a7bc8", "#e58fa8"];
const EARTH_GRAVITY = 9.81;
/** A tank of real water has next to no colour, so its tint goes by the size of the domain. */
const MURK_SPANS = 0.13;
/** Pa·s: a liquid much thicker than this does not froth. */
const FROTHLESS_VISCOSITY = 0.1;

/** What every part of the picture needs to know about the scene. */
export interface Setting {
  flat: boolean;
  /** The scene has fills or sources. */
  isWet: boolean;
  /** Of the background. */
  isDark: boolean;
  /** The domain, in metres. It has no depth in 2D. */
  box: Box3;
  /** The domain's longest side. */
  span: number;
  /** Points at the sun. */
  sun: Vector3;
  liquid: {
    color: Color;
    /** Of spray. */
    foam: Color;
    /** Metres of it through which things take on its colour. */
    murk: number;
    /** m/s at which it turns white where it is thin. */
    frothSpeed: number;
  };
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

export function isWet({ fills = {}, sources = {} }: WetScene): boolean {
  return Object.keys({ ...fills, ...sources }).length > 0;
}

function liquidOf(scene: WetScene, span: number, isDark: boolean): Setting["liquid"] {
  const thickness = (scene.liquid?.viscosity ?? 0) / FROTHLESS_VISCOSITY;
  const color = new Color(scene.view?.colors?.liquid ?? WATER);
  return {
    color,
    foam: new Color().fromArray([...color].map((share) => share ** FOAM_TINT[isDark ? "dark" : "light"])),
    murk: MURK_SPANS * span,
    frothSpeed: Math.sqrt(EARTH_GRAVITY * span) * (1 + thickness),
  };
}

export function settingOf(scene: Scene, prefersDark: boolean): Setting {
  const { origin, size } = scene.domain;
  const span = Math.max(...size);
  const background = new Color(scene.view?.colors?.background ?? BACKGROUNDS[prefersDark ? "dark" : "light"]);
  const seen = background.clone().convertLinearToSRGB();
  const isDark = seen.r + seen.g + seen.b < 1.5;
  return {
    flat: isFlat(scene),
    isWet: isWet(scene),
    isDark,
    box: new Box3(point(origin), point(origin).add(point(size))),
    span,
    sun: new Vector3(-0.55, 1, 0.7).normalize(),
    liquid: liquidOf(scene, span, isDark),
    background,
    scales: createScales(),
  };
}

/** The scene's own colour, or else one of a set, by the order of the cloths' names. */
export function clothColor(scene: Scene, name: string): Color {
  const rank = Object.keys(scene.cloths ?? {})
    .sort()
    .indexOf(name);
  return new Color(scene.view?.colors?.cloth ?? CLOTHS[rank % CLOTHS.length]);
}

/** A grey that stands out from the background, dark or light, by a share from 0 to 1. */
export function ink({ background, isDark }: Setting, share: number): Color {
  const full = isDark ? new Color(0.85, 0.92, 1) : new Color(0.03, 0.08, 0.16);
  return background.clone().convertLinearToSRGB().lerp(full, share).convertSRGBToLinear();
}

/** `ruled` is for the lines on it. */
export function groundColor(setting: Setting, ruled = false): Color {
  if (setting.flat) return ink(setting, ruled ? 0.08 : 0.04);
  return ink(setting, (setting.isDark ? 0.19 : 0.06) + (ruled ? 0.11 : 0));
}

/** The power of ten, or 2 or 5 times one, that cuts a length into about that many parts. */
export function roundStep(length: number, parts: number): number {
  const wanted = length / parts;
  const power = 10 ** Math.floor(Math.log10(wanted));
  return power * ([1, 2, 5].find((factor) => wanted < 1.5 * factor * power) ?? 10);
}
