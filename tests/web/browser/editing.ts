/** What the tests of the editor have in common. */

import type { Page } from "playwright-core";
import { press, savedBy } from "./steps";

/** The console reports each text that the daemon refuses. */
export const REFUSALS = { expected: /status of (400|422)/ };

export const codeOn = (page: Page) => page.getByLabel("The scene's JSON");

/** In place of the whole text. */
export async function write(page: Page, text: string): Promise<void> {
  await codeOn(page).press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

export async function textOn(page: Page): Promise<string> {
  return String((await savedBy(page, () => press(page, "Save"))).bytes);
}

export async function drop(page: Page, name: string, content: string | Buffer): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
      return transfer;
    },
    { name, bytes: [...Buffer.from(content)] },
  );
  await codeOn(page).dispatchEvent("drop", { dataTransfer });
}
