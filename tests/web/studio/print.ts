/** x and y run from 0 to 1, rightward and upward. Colours run from 0 to 255. */
export interface Pixel {
  x: number;
  y: number;
  red: number;
  green: number;
  blue: number;
}

export function brightness({ red, green, blue }: Pixel): number {
  return (red + green + blue) / 3;
}

export function mean(pixels: Pixel[], measure: (pixel: Pixel) => number): number {
  return pixels.reduce((sum, pixel) => sum + measure(pixel), 0) / pixels.length;
}

/** A picture, to be measured. */
export class Print {
  private readonly pixels: Pixel[];

  constructor(rgba: Uint8Array, width: number) {
    const height = rgba.length / 4 / width;
    this.pixels = Array.from({ length: width * height }, (_, at) => {
      const [red, green, blue] = rgba.subarray(4 * at, 4 * at + 3);
      return { x: ((at % width) + 0.5) / width, y: 1 - (Math.floor(at / width) + 0.5) / height, red, green, blue };
    });
  }

  where(matches: (pixel: Pixel) => boolean): Pixel[] {
    return this.pixels.filter(matches);
  }

  /** Within `reach` of a place, on both axes. */
  around(x: number, y: number, reach = 0.03): Pixel[] {
    return this.where((pixel) => Math.abs(pixel.x - x) < reach && Math.abs(pixel.y - y) < reach);
  }
}
