/** Files that are dropped on the editor. */

import assert from "node:assert/strict";
import type { Page } from "playwright-core";
import { codeOn, drop, textOn } from "./editing";
import type { Daemon } from "./rig";
import { browserTest, press, says, shows } from "./steps";

/** The console reports each look for an asset that is not there yet. */
const CONDITIONS = { expected: /status of (400|404|412|422|507)/, webgl: false };

/** In millimetres, so it is far outside any of these domains. */
const RAMP = "v 100 100 100\nv 900 100 100\nv 500 300 900\nf 1 2 3\n";
const STEEP = RAMP.replace("300", "700");

const assetOf = async (daemon: Daemon, name: string) => (await fetch(`${daemon.url}v1/assets/${name}`)).text();
const putRamp = (daemon: Daemon) => daemon.ask("v1/assets/ramp.obj", { method: "PUT", body: RAMP });

/** The names of the assets that the page sends from now on. */
function noteUploads(page: Page): string[] {
  const names: string[] = [];
  page.on("request", (asked) => asked.method() === "PUT" && names.push(asked.url().replace(/.*\//, "")));
  return names;
}

browserTest(
  "a dropped mesh is uploaded and brought into the domain, and its mistakes are marked",
  async (daemon, page) => {
    const scene = '{\n  "domain": { "size": [1, 1, 1], "cell": 0.1 }\n}\n';
    await page.goto(`${daemon.url}#/edit`);
    await drop(page, "Scene.JSON", `\ufeff${scene.replaceAll("\n", "\r\n")}`);
    await shows(page, ".size", "Cells1,000");
    await drop(page, "torn.obj", "v 0 0 0\nv 1 1 1\nf 1 2 3\n");
    await press(page, "Add as obstacle");
    await shows(page, ".findings", /obstacles\/torn.*line 3/);
    await codeOn(page).press("ControlOrMeta+z");
    assert.equal(await textOn(page), scene);

    await drop(page, "My rämp (1).obj", RAMP);
    await press(page, "Add as cloth");
    await shows(page, ".size", "Cloth vertices3");
    assert.equal(await page.locator(".cm-activeLine").textContent(), "  }");
    assert.equal(await assetOf(daemon, JSON.parse(await textOn(page)).cloths.My_ramp_1.shape.file), RAMP);
  },
  CONDITIONS,
);

browserTest(
  "a file that is no mesh or scene is not sent, and changes nothing",
  async (daemon, page) => {
    await putRamp(daemon);
    const sent = noteUploads(page);
    await page.goto(`${daemon.url}#/edit`);
    const before = await textOn(page);
    const files: [string, string | Buffer, string][] = [
      ["ramp.obj", "", "It is empty"],
      ["ramp.obj", "<!DOCTYPE html><title>Sign in</title>", "It is a web page"],
      ["key.stl", "-----BEGIN OPENSSH PRIVATE KEY-----\n", "Drench reads meshes as OBJ, STL or PLY"],
      ["duck.gltf", '{"asset": {"version": "2.0"}}', "It is a glTF file"],
      ["old.json", Buffer.from('{"name": "é"}', "latin1"), "It is not UTF-8"],
      ["scene.json", "", "It is empty"],
    ];
    for (const [name, content, cause] of files) {
      await drop(page, name, content);
      await says(page, `${name}: ${cause}`);
    }
    assert.deepEqual([sent, await assetOf(daemon, "ramp.obj"), await textOn(page)], [[], RAMP, before]);
  },
  CONDITIONS,
);

browserTest(
  "an asset is replaced only when the user says so, and the same bytes need no question",
  async (daemon, page) => {
    await putRamp(daemon);
    const sent = noteUploads(page);
    await page.goto(`${daemon.url}#/edit`);
    await drop(page, "ramp.obj", RAMP);
    await press(page, "Add as obstacle");
    await drop(page, "ramp.obj", STEEP);
    await press(page, "Keep both");
    await press(page, "Add as obstacle");
    const { ramp, ramp_2 } = JSON.parse(await textOn(page)).obstacles;
    assert.deepEqual([await assetOf(daemon, ramp.shape.file), await assetOf(daemon, ramp_2.shape.file)], [RAMP, STEEP]);
    assert.deepEqual(sent, ["ramp-2.obj"]);

    await drop(page, "ramp.obj", `${RAMP}f 3 2 1\n`);
    await press(page, "Replace it");
    await shows(page, ".strips li", "Uploaded ramp.obj");
    assert.equal(await assetOf(daemon, "ramp.obj"), `${RAMP}f 3 2 1\n`);
  },
  CONDITIONS,
);

browserTest(
  "an asset that someone else uploads at the same moment is not replaced",
  async (daemon, page) => {
    await page.route("**/v1/assets/ramp.obj", async (route) => {
      if (route.request().method() === "PUT") await putRamp(daemon);
      await route.continue();
    });
    await page.goto(`${daemon.url}#/edit`);
    await drop(page, "ramp.obj", STEEP);
    await shows(page, ".strips li", "The daemon has a different ramp.obj");
    assert.equal(await assetOf(daemon, "ramp.obj"), RAMP);
  },
  CONDITIONS,
);

browserTest(
  "a full disk is told in the daemon's words",
  async (daemon, page) => {
    const json = { status: 507, detail: "cannot write the asset: No space left on device" };
    await page.route("**/v1/assets/*", (route) =>
      route.request().method() === "PUT" ? route.fulfill({ status: 507, json }) : route.continue(),
    );
    await page.goto(`${daemon.url}#/edit`);
    await drop(page, "ramp.obj", RAMP);
    await says(page, "ramp.obj: Cannot write the asset: No space left on device.");
  },
  CONDITIONS,
);
