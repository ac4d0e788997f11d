import { element } from "../dom";
import type { Transport } from "../time/transport";
import type { Action } from "../ui/controls";
import { showDialog } from "../ui/dialogs";
import { complain } from "../ui/notices";
import type { Visit } from "./visit";

const HELP: [keys: string, meaning: string][] = [
  ["Space", "Play or pause"],
  ["← → or , .", "Step a frame"],
  ["Home, End", "Go to the first or the newest frame"],
  ["L", "Loop"],
  ["Drag", "Orbit, or pull a running cloth"],
  ["Shift + drag", "Pan"],
  ["Scroll, + −", "Zoom"],
  ["Arrows", "Orbit, while the picture has the focus"],
  ["0", "Reset the camera"],
];

export function showHelp(): Promise<unknown> {
  const rows = HELP.flatMap(([keys, meaning]) => [element("dt", "", keys), element("dd", "", meaning)]);
  return showDialog("Keyboard and pointer", [element("dl", "keys", ...rows)]);
}

/** Whether the control that has the focus needs the key for itself. */
function isTaken({ target, key }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (target.closest("dialog, select, textarea")) return true;
  return key === " " ? target.matches("button, summary") : target.matches("input") && key.length > 1;
}

export function listenForShortcuts({ player, picture }: Visit, transport: Transport, signal: AbortSignal): void {
  const back = (): unknown => player.step(-1);
  const forward = (): unknown => player.step(1);
  const actions = new Map<string, Action>([
    [" ", () => player.toggle()],
    ["ArrowLeft", back],
    [",", back],
    ["ArrowRight", forward],
    [".", forward],
    ["Home", () => player.seek(0)],
    ["End", () => player.seek(player.newest)],
    ["l", () => transport.toggleLoop()],
    ["0", () => picture.viewer?.resetCamera()],
    ["?", showHelp],
  ]);
  const press = (event: KeyboardEvent): void => {
    const action = actions.get(event.key === "L" ? "l" : event.key);
    if (!action || event.ctrlKey || event.metaKey || event.altKey || isTaken(event)) return;
    event.preventDefault();
    Promise.resolve(action()).catch(complain);
  };
  addEventListener("keydown", press, { signal });
}
