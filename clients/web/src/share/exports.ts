import { sessionPath } from "../api/routes";
import type { Session } from "../api/types";
import { fileStem } from "../format";
import { download } from "../ui/downloads";
import { type MenuItem, menu } from "../ui/menu";

const FORMATS: [format: string, label: string, use: string][] = [
  ["usd", "USD", "Blender, Houdini"],
  ["vtk", "VTK", "ParaView"],
  ["npz", "NPZ", "NumPy"],
  ["safetensors", "Safetensors", "Learning, scripts"],
  ["ply", "PLY", "Any 3D program"],
  ["obj", "OBJ", "Any 3D program"],
  ["pc2", "PC2", "A cloth cache"],
];

/** A session that is not recorded has only its scene and its newest frame. */
export function downloadMenu({ id, name, record }: Session): HTMLElement {
  const item = (label: string, use: string, route: string, ending: string): MenuItem => [
    label,
    use,
    () => download(sessionPath(id, route), `${fileStem(name)}.${ending}`),
  ];
  const recorded = [
    ...FORMATS.map(([format, label, use]) => item(label, use, `/export?format=${format}`, `${format}.zip`)),
    item("Recording", "drench export", "/export?format=drench", "drench"),
    item("Stats", "CSV, for a spreadsheet", "/stats?format=csv", "csv"),
  ];
  const live = [item("Newest frame", "Safetensors", "/frames/latest", "safetensors")];
  const scenes = [
    item("Scene", "JSON, as it was written", "/scene?form=written", "json"),
    item("Resolved scene", "JSON, with every default", "/scene", "resolved.json"),
  ];
  return menu("download", "Download", [...(record ? recorded : live), ...scenes]);
}
