/** The editor keeps every text, and opens the one that was asked for. */

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { codeOn, drop, REFUSALS, textOn, write } from "./editing";
import { TAP } from "./scenes";
import { browserTest, press, says, shows, until } from "./steps";

const CONDITIONS = { ...REFUSALS, webgl: false };

const named = (name: string) => JSON.stringify({ name, domain: TAP.domain });

/** localStorage as release 0.4.0 left it. The last is another daemon's, behind the same proxy. */
const STORED_BY_0_4_0 = {
  "drench draft of scene tarp for /": named("Old tarp"),
  "drench draft of session 0123456789ab for /": '{"name": "Of a deleted session", é',
  "drench draft of new scene for /lab/": named("Elsewhere"),
};

/** Types at the end of the text. */
async function append(page: Page, text: string): Promise<void> {
  await codeOn(page).press("ControlOrMeta+End");
  await page.keyboard.insertText(text);
}

/** Waits until the list has just these drafts. */
async function lists(page: Page, titles: string[]): Promise<void> {
  await press(page, "Drafts");
  await page.locator(".drafts").waitFor();
  await until(
    async () => (await page.locator(".drafts b").allTextContents()).sort(),
    (found) => JSON.stringify(found) === JSON.stringify([...titles].sort()),
  );
  await press(page, "Close");
}

/** Follows a link to a draft, and gives the text that then opens. */
async function opened(page: Page, click: () => Promise<void>): Promise<string> {
  const old = await page.locator("main").elementHandle();
  await click();
  await old?.waitForElementState("hidden");
  return textOn(page);
}

async function openDraft(page: Page, title: string): Promise<string> {
  await press(page, "Drafts");
  return opened(page, () => page.locator(".drafts li", { hasText: title }).getByRole("link").click());
}

const takeOffer = (page: Page) => opened(page, () => page.getByRole("link", { name: "Open draft" }).click());

async function newTab(page: Page, url: string): Promise<Page> {
  const tab = await page.context().newPage();
  await tab.goto(url);
  await codeOn(tab).waitFor();
  return tab;
}

browserTest(
  "the scene that was asked for opens, and a draft of it is offered",
  async (daemon, page) => {
    const address = `${daemon.url}#/edit?scene=tarp`;
    await page.goto(address);
    const original = await textOn(page);
    await write(page, named("Mine"));
    await page.getByRole("link", { name: "Sessions" }).click();
    await page.goto(address);
    assert.equal(await textOn(page), original);
    assert.equal(await takeOffer(page), named("Mine"));

    await page.goto(`${address}&draft=unknown`);
    await says(page, "does not have the draft");
    assert.equal(await textOn(page), original);
  },
  CONDITIONS,
);

browserTest(
  "two tabs keep a draft each, even when both carry on the same one",
  async (daemon, page) => {
    await page.goto(`${daemon.url}#/edit`);
    const second = await newTab(page, page.url());
    await write(page, named("First"));
    await write(second, named("Second"));
    await lists(page, ["First", "Second"]);

    const twin = await newTab(page, page.url());
    await append(twin, " twin");
    await lists(twin, ["First", "First", "Second"]);
    await append(page, " page");
    const tabs = [page, twin, second];
    for (const tab of tabs) await tab.reload();
    const texts = [`${named("First")} page`, `${named("First")} twin`, named("Second")];
    for (const [at, tab] of tabs.entries()) assert.equal(await textOn(tab), texts[at]);
    await lists(page, ["First", "First", "Second"]);
  },
  CONDITIONS,
);

browserTest(
  "what Revert, a file or a paste replaces is kept, until it is deleted",
  async (daemon, page) => {
    await page.goto(`${daemon.url}#/edit`);
    const original = await textOn(page);
    await write(page, named("Reverted"));
    await press(page, "Revert");
    assert.equal(await textOn(page), original);
    await write(page, named("Under a file"));
    await drop(page, "scene.json", `${named("Under a paste")}\n`);
    await shows(page, ".toast", "Opened scene.json");
    await codeOn(page).press("Shift+End"); // All but the line's end.
    await page.keyboard.insertText(named("Pasted"));
    await page.reload();
    await lists(page, ["Reverted", "Under a file", "Under a paste", "Pasted"]);
    for (const title of ["Under a file", "Reverted"]) assert.equal(await openDraft(page, title), named(title));

    await press(page, "Revert");
    await press(page, "Drafts");
    await press(page, "Delete 4 drafts");
    await press(page, "Delete");
    await shows(page, ".drafts", "There are none");
    await press(page, "Close");
    await codeOn(page).press("ControlOrMeta+z");
    await lists(page, ["Reverted"]);
  },
  CONDITIONS,
);

browserTest(
  "a text that is too large for localStorage is kept",
  async (daemon, page) => {
    const text = `{"name": "Large", "vertices": [\n${"[0.123456789, 0.123456789, 0.123456789],\n".repeat(150_000)}0]}`;
    await page.goto(`${daemon.url}#/edit`);
    await page.locator("[type=file]").setInputFiles({ name: "large.json", mimeType: "", buffer: Buffer.from(text) });
    await shows(page, ".toast", "Opened large.json");
    await append(page, " ");
    await lists(page, ["Large"]);
    await page.reload();
    assert.ok((await textOn(page)) === `${text} `);
  },
  CONDITIONS,
);

browserTest(
  "drafts of release 0.4.0 are offered and listed, and move to the database when they are edited",
  async (daemon, page) => {
    await page.goto(daemon.url);
    await page.evaluate((stored) => void Object.assign(localStorage, stored), STORED_BY_0_4_0);
    await page.goto(`${daemon.url}#/edit?session=0123456789ab`);
    await says(page, "no session");
    assert.equal(await takeOffer(page), '{"name": "Of a deleted session", é');
    assert.equal(await openDraft(page, "Old tarp"), named("Old tarp"));
    await append(page, " edited");
    await lists(page, ["Old tarp", "Of a deleted session"]);
    assert.deepEqual(await page.evaluate(() => Object.keys(localStorage).sort()), [
      "drench draft of new scene for /lab/",
      "drench draft of session 0123456789ab for /",
    ]);
    await page.reload();
    assert.equal(await textOn(page), `${named("Old tarp")} edited`);
  },
  { expected: /status of (400|404)/, webgl: false },
);

browserTest(
  "when the database has no room the user is told, and the text still outlives a reload",
  async (daemon, page) => {
    const devTools = await page.context().newCDPSession(page);
    const { origin } = new URL(daemon.url);
    await devTools.send("Storage.overrideQuotaForOrigin", { origin, quotaSize: 1 });
    await page.goto(`${daemon.url}#/edit`);
    await write(page, named("Squeezed"));
    await says(page, "no room left");
    await page.reload();
    assert.equal(await textOn(page), named("Squeezed"));
  },
  CONDITIONS,
);

browserTest(
  "a browser that stores nothing keeps drafts from page to page, and asks before it closes",
  async (daemon, page) => {
    await page.addInitScript(() => {
      const get = () => {
        throw new DOMException("Access is denied", "SecurityError");
      };
      for (const store of ["localStorage", "indexedDB"]) Object.defineProperty(window, store, { get });
    });
    await page.goto(`${daemon.url}#/edit`);
    await write(page, named("Unstored"));
    await says(page, "refuses to store");
    await page.getByRole("link", { name: "Sessions" }).click();
    await page.getByRole("link", { name: "Editor" }).click();
    assert.equal(await takeOffer(page), named("Unstored"));
    await says(page, "refuses to store");

    const [question] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
    assert.equal(question.type(), "beforeunload");
    await question.dismiss();
    assert.equal(await textOn(page), named("Unstored"));
  },
  CONDITIONS,
);
