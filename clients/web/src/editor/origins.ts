/** The texts that the editor starts from. */

import { editorAddress } from "../addresses";
import { getText } from "../api/client";
import { examplePath, getWrittenScene } from "../api/routes";
import { pretty } from "./pretty";

export interface Origin {
  /** The key and the value that ask for it in the editor's address, as in "scene tarp". Stored drafts have it. */
  name: string;
  fetch(signal: AbortSignal): Promise<string>;
}

const SCENE = {
  name: "My scene",
  domain: { size: [1, 1, 1], cell: 0.025 },
  time: { duration: 4, fps: 30 },
  fills: { ball: { shape: { type: "sphere", center: [0.5, 0.75, 0.5], radius: 0.12 } } },
  cloths: {
    sheet: {
      shape: { type: "sheet", origin: [0.15, 0.45, 0.15], u: [0.7, 0, 0], v: [0, 0, 0.7], resolution: [29, 29] },
      material: "cotton",
      pins: { corners: { at: ["corners"] } },
    },
  },
};

const SWEEP = {
  name: "Dam heights and viscosities",
  scene: {
    domain: { size: [1, 0.75], cell: 0.025 },
    time: { duration: 1, fps: 30 },
    fills: { dam: { shape: { type: "box", min: [0, 0], max: [0.3, 0.6] } } },
    probes: { far_wall: { type: "depth", at: [0.95, 0] } },
  },
  sweep: { "fills.dam.shape.max.1": [0.2, 0.4, 0.6], "liquid.viscosity": [0.001, 1, 30] },
};

export function originOf(query: URLSearchParams): Origin {
  const [example, session] = [query.get("scene"), query.get("session")];
  if (example) return { name: `scene ${example}`, fetch: (signal) => getText(examplePath(example), signal) };
  if (session) {
    const fetch = async (signal: AbortSignal): Promise<string> => `${pretty(await getWrittenScene(session, signal))}\n`;
    return { name: `session ${session}`, fetch };
  }
  const isSweep = query.get("new") === "sweep";
  return { name: isSweep ? "new sweep" : "new scene", fetch: async () => `${pretty(isSweep ? SWEEP : SCENE)}\n` };
}

/** The editor's address for the origin of that name, or for a draft of it. */
export function addressOfOrigin(name: string, draft?: string): string {
  const [kind, ...words] = name.split(" ");
  const address = editorAddress(kind === "scene" || kind === "session" ? kind : "new", words.join(" "));
  return draft === undefined ? address : `${address}&${new URLSearchParams({ draft })}`;
}
