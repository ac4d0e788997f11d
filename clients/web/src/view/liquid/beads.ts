import type { Uniforms } from "../pass";
import type { Setting } from "../setting";
import fragmentShader from "./beads.fragment.glsl";
import vertexShader from "./beads.vertex.glsl";
import type { Particles, Sprites } from "./particles";
import sphere from "./sphere.glsl";

/** The particles as small spheres, coloured by speed. */
export function beadsOf(particles: Particles, backdrop: Uniforms, { flat, sun, scales }: Setting): Sprites {
  const topSpeed = {
    get value() {
      return scales.speed.high;
    },
  };
  return particles.sprites({
    vertexShader,
    fragmentShader: sphere + fragmentShader,
    uniforms: { ...backdrop, topSpeed, stops: { value: scales.speed.stops }, sun: { value: sun } },
    defines: { FLAT: flat, STOPS: scales.speed.stops.length },
  });
}
