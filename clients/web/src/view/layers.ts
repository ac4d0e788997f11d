/** An object is drawn by each pass whose layer it is on. */
export const LAYER = {
  /** The picture itself. */
  screen: 0,
  /** What hides liquid and shades the ground. */
  solid: 1,
  /** The ground and the lights, which with the solids are what shows through liquid. */
  stage: 2,
} as const;
