const THUMBNAILS = new Map<string, string>();

/** The URL of a picture of a built-in scene, 8 wide by 5 high. */
export function thumbnailOf(name: string): string | undefined {
  return THUMBNAILS.get(name);
}
