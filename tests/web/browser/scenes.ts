/** Small scenes for the tests of the dashboard's pages. */

export const MARKUP = '<img src="x"> & co';

/** 8 litres fall into a tarp. The run has 11 frames. */
export const TARP = {
  name: MARKUP,
  domain: { size: [1, 1, 1], cell: 0.05 },
  time: { duration: 1, fps: 10 },
  fills: { water: { shape: { type: "box", min: [0.4, 0.55, 0.4], max: [0.6, 0.75, 0.6] } } },
  cloths: {
    tarp: {
      shape: { type: "sheet", origin: [0.15, 0.5, 0.15], u: [0.7, 0, 0], v: [0, 0, 0.7], resolution: [15, 15] },
      pins: { rim: { at: ["border"] } },
    },
  },
};

const ENDS = [
  [0.2, 0.5],
  [0.8, 0.5],
];

/** In 2D, a tap gives 10 L/m a second, beside a strip across the middle. It runs until it is stopped. */
export const TAP = {
  name: "Tap",
  domain: { size: [1, 1], cell: 0.05 },
  time: { fps: 10 },
  sources: { tap: { shape: { type: "sphere", center: [0.1, 0.3], radius: 0.06 }, rate: 0.01 } },
  sinks: { drain: { shape: { type: "box", min: [0.8, 0], max: [1, 0.1] } } },
  cloths: {
    strip: { shape: { type: "strip", points: ENDS, resolution: 13 }, pins: { ends: { at: ["start", "end"] } } },
  },
};

export function lasting(duration: number): object {
  return { ...TAP, time: { duration, fps: 10 } };
}
