import type { Look } from "../view/look";

export const LIQUID_LOOKS: Record<Look["liquid"], string> = { surface: "Surface", particles: "Particles" };
export const CLOTH_LOOKS: Record<Look["cloth"], string> = { plain: "Plain", wetness: "Wetness", tension: "Tension" };
