/** The share of the light that soaked cloth still reflects. */
const SOAKED_BRIGHTNESS = 0.25;

/** A grey for each vertex, to multiply the cloth's colour by. As on real cloth, the first dampness shows the most. */
export function wetShades(wetness: Float32Array): Float32Array {
  const shades = new Float32Array(3 * wetness.length);
  wetness.forEach((share, vertex) => {
    shades.fill(SOAKED_BRIGHTNESS ** share, 3 * vertex, 3 * vertex + 3);
  });
  return shades;
}
