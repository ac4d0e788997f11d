import { CLOTH_LOOKS, LIQUID_LOOKS } from "../picture/looks";
import type { Look } from "../view/look";

/** What a URL holds of a session's page. What it lacks is left as it would be. */
export interface Bookmark {
  frame?: number;
  camera?: number[];
  look: Partial<Look>;
  loop: boolean;
}

function isKey<T extends object>(options: T, text: string | null): text is string & keyof T {
  return text !== null && Object.hasOwn(options, text);
}

/** A value that makes no sense is passed over. */
export function readBookmark(query: URLSearchParams): Bookmark {
  const [frame, liquid = null, cloth = null] = ["frame", "liquid", "cloth"].map((key) => query.get(key));
  return {
    frame: /^\d+$/.test(frame ?? "") ? Number(frame) : undefined,
    camera: query.get("camera")?.split(",").map(Number),
    look: {
      ...(isKey(LIQUID_LOOKS, liquid) && { liquid }),
      ...(isKey(CLOTH_LOOKS, cloth) && { cloth }),
      ...(query.get("guides") === "false" && { guides: false }),
    },
    loop: query.get("loop") === "true",
  };
}

/** A query with its question mark, or nothing. */
export function writeBookmark({ frame, camera, look, loop }: Bookmark): string {
  const values = Object.entries({ frame, camera, ...look, loop: loop || undefined });
  const pairs = values.filter(([, value]) => value !== undefined).map(([key, value]) => `${key}=${value}`);
  return pairs.length > 0 ? `?${pairs.join("&")}` : "";
}
