import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import type { Page } from "playwright-core";
import { lasting, TAP } from "./scenes";
import { browserTest, copied, drawn, press, savedBy, says, sessionOn, shows, until } from "./steps";

/** The console reports each text that the daemon refuses. */
const REFUSALS = { expected: /status of (400|422)/ };
/** In millimetres, so it is far outside any of these domains. */
const RAMP = "v 100 100 100\nv 900 100 100\nv 500 300 900\nf 1 2 3\n";

async function write(page: Page, text: string): Promise<void> {
  await page.getByLabel("The scene's JSON").press("ControlOrMeta+a");
  await page.keyboard.insertText(text);
}

async function textOn(page: Page): Promise<string> {
  return String((await savedBy(page, () => press(page, "Save"))).bytes);
}

async function drop(page: Page, name: string, content: Buffer): Promise<void> {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(file.bytes)], file.name));
      return transfer;
    },
    { name, bytes: [...content] },
  );
  await page.getByLabel("The scene's JSON").dispatchEvent("drop", { dataTransfer });
}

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
    await page.keyboard.type('"prestr');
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
  "a dropped mesh is uploaded and brought into the domain, and a bad file changes nothing",
  async (daemon, page) => {
    const scene = '{\n  "domain": { "size": [1, 1, 1], "cell": 0.1 }\n}\n';
    await page.goto(`${daemon.url}#/edit`);
    await drop(page, "Scene.JSON", Buffer.from(`\ufeff${scene.replaceAll("\n", "\r\n")}`));
    await shows(page, ".size", "Cells1,000");
    await drop(page, "photo.jpg", Buffer.from("JFIF"));
    await says(page, "photo.jpg: Drench reads meshes as OBJ or STL");
    await drop(page, "old.json", Buffer.from('{"name": "é"}', "latin1"));
    await says(page, /old\.json: .*UTF-8/);
    await drop(page, "torn.obj", Buffer.from("v 0 0 0\nf 1 2 3\n"));
    await press(page, "Add as obstacle");
    await shows(page, ".findings", /obstacles\/torn.*line 2/);
    await page.getByLabel("The scene's JSON").press("ControlOrMeta+z");
    assert.equal(await textOn(page), scene);

    await drop(page, "My rämp (1).obj", Buffer.from(RAMP));
    await press(page, "Add as cloth");
    await shows(page, ".size", "Cloth vertices3");
    assert.equal(await page.locator(".cm-activeLine").textContent(), "  }");
    const { file } = JSON.parse(await textOn(page)).cloths.My_ramp_1.shape;
    assert.equal(await (await fetch(`${daemon.url}v1/assets/${file}`)).text(), RAMP);
  },
  { ...REFUSALS, webgl: false },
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
