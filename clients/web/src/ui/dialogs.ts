import { type Child, element, withAttributes } from "../dom";
import { button } from "./controls";
import { tell } from "./notices";

/** Resolves, once the dialog closes, with whether the button called `deed` was pressed. */
export function showDialog(title: string, content: Child[], deed?: string): Promise<boolean> {
  const dialog = withAttributes(element("dialog", "panel"), { "aria-label": title });
  const buttons = [button("", () => dialog.close(), deed ? "Cancel" : "Close")];
  if (deed) buttons.push(button("danger", () => dialog.close(deed), deed));
  dialog.append(element("h2", "", title), ...content, element("div", "actions", ...buttons));
  document.body.appendChild(dialog).showModal();
  return new Promise((resolve) => {
    dialog.onclose = () => {
      dialog.remove();
      resolve(dialog.returnValue === deed);
    };
  });
}

export function confirmDeletion(name: string, loss: string): Promise<boolean> {
  return showDialog(`Delete “${name}”?`, [element("p", "", `${loss} This cannot be undone.`)], "Delete");
}

/** A page that came over plain HTTP from another machine has no clipboard, so it shows the text to be copied. */
export async function copy(text: string, what: string): Promise<void> {
  try {
    await navigator.clipboard.writeText(text);
    tell(`Copied ${what}.`);
  } catch {
    const field = Object.assign(element("textarea", ""), { value: text, readOnly: true, rows: 8 });
    void showDialog(`Copy ${what}`, [field]);
    field.select();
  }
}
