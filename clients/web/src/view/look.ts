/** How a scene is drawn. */
export interface Look {
  /** Particles are coloured by their speed. */
  liquid: "surface" | "particles";
  /** Plain cloth has its own colour, darker where it is wet. */
  cloth: "plain" | "wetness" | "tension";
  /** The domain's outline, sources, sinks and pins. */
  guides: boolean;
}

export const DEFAULT_LOOK: Readonly<Look> = { liquid: "surface", cloth: "plain", guides: true };
