import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { REFUSALS, textOn, write } from "./editing";
import { lasting, TAP } from "./scenes";
import { browserTest, copied, drawn, press, says, sessionOn, shows, until } from "./steps";

browserTest(
  "mistakes are marked in place, the size is told, and the mended scene runs",
  async (daemon, page) => {
    await page.goto(daemon.url);
    await page.locator('a[href$="scene=drop_on_strip"]').click();
    await drawn(page);
    await write(page, '{ "name": "🌊 é",\n  "domain": { "size": [1, 1], "cel": 0.1 } }');
    await shows(page, ".findings", 'did you mean "cell"');
    assert.equal((await page.locator(".cm-lintRange-error").allTextContents()).join(""), '"cel": 0.1');
    await write(page, '{ "name": "🌊🌊 é", x }');
    await shows(page, ".findings", "line 1");
    assert.deepEqual(await page.locator(".cm-lintRange-error").allTextContents(), ["x"]);
    await press(page, "Run");
    await says(page, "double quotes");

    await write(page, JSON.stringify(lasting(0.3)));
    await shows(page, ".size", /Cells400.*Frames4/);
    await page.keyboard.press("ControlOrMeta+Enter");
    await drawn(page, 3);
    assert.equal((await daemon.ask(await sessionOn(page))).name, "Tap");
    await until(
      () => daemon.ask("v1/sessions"),
      ({ items }) => items.length === 1,
    );
  },
  REFUSALS,
);

browserTest(
  "the schema completes keys and values, and a draft outlives a reload",
  async (daemon, page) => {
    await page.goto(`${daemon.url}#/edit`);
    await page.locator("[data-completes]").waitFor();
    const original = await textOn(page);
    await write(page, '{"cloths": {"rag": {}}}');
    for (let brace = 0; brace < 3; brace++) await page.keyboard.press("ArrowLeft");
    await page.keyboard.type('"prestra');
    await shows(page, '[role="option"][aria-selected]', "prestrain");
    await page.keyboard.press("Enter");
    await page.keyboard.type('1, "material": "che');
    await shows(page, '[role="option"][aria-selected]', "cheesecloth");
    await page.keyboard.press("Tab");
    await page.reload();
    assert.deepEqual(JSON.parse(await textOn(page)), { cloths: { rag: { prestrain: 1, material: "cheesecloth" } } });
    await press(page, "Revert");
    assert.equal(await textOn(page), original);
  },
  { ...REFUSALS, webgl: false },
);

browserTest(
  "Edit scene opens what was written, with the edits, so a new preset takes effect",
  async (daemon, page) => {
    const strip = { ...TAP.cloths.strip, material: { preset: "cotton", friction: 0.125 } };
    const { url, links } = await daemon.post({ ...TAP, cloths: { strip } }, "?paused=true");
    await daemon.ask(links.scene, { method: "PATCH", body: '{"gravity": [0, -1.62]}' });
    await page.goto(url);
    await page.getByRole("link", { name: "Edit scene" }).click();
    const text = await textOn(page);
    assert.deepEqual(JSON.parse(text), { ...TAP, cloths: { strip }, gravity: [0, -1.62] });

    await write(page, text.replace("cotton", "silk"));
    await press(page, "Run");
    const materialIn = async (scene: string) => (await daemon.ask(scene)).cloths.strip.material;
    const silk = await daemon.post({ ...TAP, cloths: { strip: { ...strip, material: "silk" } } }, "?paused=true");
    assert.deepEqual(await materialIn(`${await sessionOn(page)}/scene`), {
      ...(await materialIn(silk.links.scene)),
      friction: 0.125,
    });
  },
  { webgl: false },
);

// A page learns of a new address only some time after the click. Here it never does.
browserTest(
  "a session that is still updating its address does not undo a click on Edit scene",
  async (daemon, page) => {
    const { url, links } = await daemon.post(TAP, "?paused=true");
    await page.addInitScript(() => addEventListener("hashchange", (event) => event.stopImmediatePropagation()));
    await page.goto(url);
    await page.getByRole("link", { name: "Edit scene" }).click();
    await daemon.ask(`${links.self}/resume`, { method: "POST" });
    await page.locator(".heading", { hasText: /running|finished/i }).waitFor();
    await page.waitForTimeout(800); // two updates of the address
    assert.match(page.url(), /#\/edit\?session=/);
  },
  { webgl: false },
);

browserTest(
  "the copied curl command posts the text as it is",
  async (daemon, page) => {
    const name = "it's $HOME `id` \\ JSON \u202e";
    await page.goto(`${daemon.url}#/edit`);
    await write(page, JSON.stringify({ ...TAP, name }));
    await page.locator(".cm-specialChar").waitFor(); // or it would turn the rest of the line round
    await press(page, "Copy as curl");
    const command = await copied(page, "the curl command");
    const answer = execFileSync("sh", ["-c", command], { stdio: "pipe", env: { ...process.env, no_proxy: "*" } });
    assert.equal(JSON.parse(String(answer)).name, name);
  },
  { webgl: false },
);

browserTest(
  "a sweep is sized, and runs as a job",
  async (daemon, page) => {
    await page.goto(`${daemon.url}#/jobs`);
    await page.getByRole("link", { name: "New sweep" }).click();
    await shows(page, ".size", "Runs9");
    await page.locator(".screen:not(.stale) .viewport").waitFor();
    await press(page, "Run");
    await shows(page, "td.run", "Run 8");
  },
  { webgl: false },
);
