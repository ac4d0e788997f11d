import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { connect } from "node:net";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { paintOn, startBrowser, startDaemon } from "./rig";

const MARKUP = '<img src="x"> & co';

/** 8 litres fall into a tarp. The run has 11 frames. */
const tarp = {
  name: MARKUP,
  domain: { size: [1, 1, 1], cell: 0.05 },
  time: { duration: 1, fps: 10 },
  fills: { water: { shape: { type: "box", min: [0.4, 0.55, 0.4], max: [0.6, 0.75, 0.6] } } },
  cloths: {
    tarp: {
      shape: { type: "sheet", origin: [0.15, 0.5, 0.15], u: [0.7, 0, 0], v: [0, 0, 0.7], resolution: [15, 15] },
      pins: { rim: { at: ["border"] } },
    },
  },
};

/** A pool under a strip, away from the origin. It runs until it is stopped. */
const flat = {
  domain: { size: [1, 1], origin: [5, -3], cell: 0.05 },
  time: { fps: 5 },
  fills: { pool: { shape: { type: "box", min: [5, -3], max: [6, -2.7] } } },
  cloths: {
    strip: {
      shape: {
        type: "strip",
        points: [
          [5.2, -2.2],
          [5.8, -2.2],
        ],
        resolution: 13,
      },
      pins: { ends: { at: ["start", "end"] } },
    },
  },
};

/** Runs `body` with a new daemon and page. Whatever the page complains of, beyond `expected`, fails the test. */
function browserTest(name, body, { expected = /^$/, flags = [], token = "" } = {}) {
  test(name, async () => {
    const daemon = await startDaemon(token);
    let browser = null;
    try {
      browser = await startBrowser(...flags);
      const page = await (await browser.newContext({ viewport: { width: 800, height: 500 } })).newPage();
      page.setDefaultTimeout(60_000);
      const complaints = [];
      page.on("console", (message) => message.type() === "error" && complaints.push(message.text()));
      page.on("pageerror", (error) => complaints.push(error.message));
      await body(daemon, page);
      assert.deepEqual(
        complaints.filter((text) => !expected.test(text)),
        [],
      );
    } finally {
      await browser?.close();
      await daemon.stop();
    }
  });
}

async function finished(daemon, scene) {
  let session = await daemon.post(scene, "?pace=fast");
  while (["queued", "running"].includes(session.state)) {
    await sleep(50);
    session = await daemon.ask(session.links.self);
  }
  assert.equal(session.state, "finished");
  return session;
}

const drawn = (page, frame) => page.locator(`canvas[data-frame="${frame}"]`).waitFor();
const says = (page, text) => page.getByRole("alert").filter({ hasText: text }).waitFor();

/** Notes each frame that is drawn in `window.drawn`. */
function noteDraws(page) {
  return page.addInitScript(() => {
    window.drawn = [];
    const observer = new MutationObserver(([{ target }]) => window.drawn.push(Number(target.dataset.frame)));
    observer.observe(document, { subtree: true, attributeFilter: ["data-frame"] });
  });
}

browserTest("a posted scene shows water in a tarp, its ledger and its name as text", async (daemon, page) => {
  const session = await daemon.post(tarp);
  await page.goto(session.url);
  await drawn(page, 10);
  const { water, cloth } = await paintOn(page);
  assert.ok(water.pixels > 500 && cloth.pixels > 2000, JSON.stringify({ water, cloth }));
  assert.equal(await page.locator("h1").textContent(), MARKUP);
  assert.match(await page.locator(".readout").innerText(), /Free\s+8\.00 L[\s\S]*tarp · rim\s+[1-9][\d.]* N/);
  assert.match(await page.locator(".clock").innerText(), /1\.00 s\s+frame 10/);
});

browserTest("cloth is darker where it is wet", async (daemon, page) => {
  const bright = [];
  for (const wetness of [0, 1]) {
    const towel = { ...tarp.cloths.tarp, material: "towel", wetness };
    const view = { colors: { cloth: "#b08060" } };
    await page.goto((await finished(daemon, { ...tarp, fills: {}, cloths: { towel }, view })).url);
    await drawn(page, 10);
    bright.push((await paintOn(page)).cloth.pixels);
  }
  assert.ok(bright[0] > 2000 && bright[1] < bright[0] / 4, JSON.stringify(bright));
});

browserTest("from below, no water shows through a cloth", async (daemon, page) => {
  const view = { camera: { position: [0.5, -1.5, 0.51], target: [0.5, 0.5, 0.5] } };
  const shallow = { water: { shape: { type: "box", min: [0.35, 0.51, 0.35], max: [0.65, 0.56, 0.65] } } };
  await page.goto((await finished(daemon, { ...tarp, fills: shallow, view })).url);
  await drawn(page, 10);
  const { water, cloth } = await paintOn(page);
  assert.ok(water.pixels === 0 && cloth.pixels > 2000, JSON.stringify({ water, cloth }));
});

browserTest("a finished session plays from its start, rests, and plays again", async (daemon, page) => {
  await noteDraws(page);
  await page.goto((await finished(daemon, tarp)).url);
  const takeDraws = () => page.evaluate(() => window.drawn.splice(0));
  await drawn(page, 10);
  assert.equal((await takeDraws())[0], 0);

  await sleep(300);
  assert.deepEqual(await takeDraws(), [], "it draws only on change");
  await page.mouse.move(500, 200);
  await page.mouse.wheel(0, -300);
  await page.waitForFunction(() => window.drawn.length > 0);
  assert.deepEqual(await takeDraws(), [10]);

  await page.getByRole("button", { name: "Replay" }).click();
  await page.waitForFunction(() => window.drawn.at(-1) === 10);
  assert.equal((await takeDraws())[0], 0);
});

browserTest("a 2D scene is drawn flat and live, until it is deleted", async (daemon, page) => {
  const session = await daemon.post(flat);
  await page.goto(session.url);
  const first = await page.locator("canvas[data-frame]").getAttribute("data-frame");
  await page.locator(`canvas:not([data-frame="${first}"])`).waitFor();
  assert.equal(await page.locator(".badge").textContent(), "running");
  assert.match(await page.locator(".readout").innerText(), /Free\s+300 L\/m/);

  await daemon.ask(session.links.self, { method: "DELETE" });
  await says(page, "was deleted");
  const { water, cloth } = await paintOn(page);
  assert.ok(
    water.pixels > 10_000 && cloth.pixels > 500 && cloth.height > water.height + 0.3,
    JSON.stringify({ water, cloth }),
  );
});

browserTest("a scene's view sets the colours", async (daemon, page) => {
  const view = { colors: { liquid: "#e07020", cloth: "#2060e0" } };
  await page.goto((await finished(daemon, { ...flat, time: { duration: 0.2, fps: 5 }, view })).url);
  await drawn(page, 1);
  const { water: blue, cloth: orange } = await paintOn(page);
  assert.ok(blue.height > orange.height + 0.3, JSON.stringify({ blue, orange }));
});

browserTest(
  "an obstacle is drawn where it has moved to, and its load and the probes are listed",
  async (daemon, page) => {
    const block = { shape: { type: "box", min: [5.1, -2.9], max: [5.3, -2.8] } };
    const lift = {
      shape: { type: "box", min: [5.4, -2.5], max: [5.9, -2.3] },
      motion: [{ time: 1, offset: [0, 0.2] }],
    };
    const probes = { gauge: { type: "depth", at: [5.8, -2.9] } };
    const scene = { ...flat, time: { duration: 1, fps: 5 }, cloths: {}, obstacles: { block, lift }, probes };
    await page.goto((await finished(daemon, scene)).url);
    await drawn(page, 5);
    const { solid } = await paintOn(page);
    // The block has 0.02 m² at a height of 0.15 m, the lift 0.1 m² at 0.8 m. The domain fills 1 / 1.1 of the canvas.
    const wanted = 0.5 + ((0.02 * 0.15 + 0.1 * 0.8) / 0.12 - 0.5) / 1.1;
    assert.ok(Math.abs(solid.height - wanted) < 0.02, JSON.stringify({ solid, wanted }));
    // The block displaces 196 N/m.
    assert.match(
      await page.locator(".readout").innerText(),
      /block\s+(1[89]|2[01])\d N\/m[\s\S]*gauge\s+0\.(29|30)\d m/,
    );
  },
);

browserTest("water shows through a mesh obstacle", async (daemon, page) => {
  const vertices = [
    [0, 0.8, 0],
    [1, 0.8, 0],
    [1, 0.8, 1],
    [0, 0.8, 1],
  ];
  const lid = {
    shape: {
      type: "mesh",
      vertices,
      triangles: [
        [0, 1, 2],
        [0, 3, 2],
      ],
    },
  };
  const view = { camera: { position: [0.5, 3, 0.51], target: [0.5, 0, 0.5] } };
  const scene = { ...tarp, time: { duration: 0.1, fps: 10 }, cloths: {}, obstacles: { lid }, view };
  await page.goto((await finished(daemon, scene)).url);
  await drawn(page, 1);
  const { water, solid } = await paintOn(page);
  assert.ok(water.pixels > 1000 && solid.pixels > 20_000, JSON.stringify({ water, solid }));
});

browserTest("a failed run shows its cause", async (daemon, page) => {
  const sources = { flood: { shape: { type: "sphere", center: [5.5, -2.5], radius: 0.2 }, rate: 1 } };
  await page.goto((await daemon.post({ domain: flat.domain, sources })).url);
  await says(page, /The run failed: .*"flood"/);
  assert.equal(await page.locator(".badge").textContent(), "failed");
});

/** Serves the daemon under /lab/drench/, and nothing else. */
async function prefixProxy(daemon) {
  const { port, host } = new URL(daemon.url);
  const inner = (path) => (path.startsWith("/lab/drench/") ? path.slice("/lab/drench".length) : "/outside-the-prefix");
  const headersOf = ({ headers }) => ({ ...headers, host, ...(headers.origin && { origin: `http://${host}` }) });
  const proxy = createServer((asked, answer) => {
    const options = {
      host: "127.0.0.1",
      port,
      method: asked.method,
      path: inner(asked.url),
      headers: headersOf(asked),
    };
    const passed = request(options, (reply) => reply.pipe(answer.writeHead(reply.statusCode, reply.headers)));
    asked.pipe(passed.on("error", () => answer.destroy()));
  });
  proxy.on("upgrade", (asked, socket) => {
    const upstream = connect(Number(port), "127.0.0.1").on("error", () => socket.destroy());
    const lines = Object.entries(headersOf(asked)).map(([name, value]) => `${name}: ${value}\r\n`);
    upstream.write(`GET ${inner(asked.url)} HTTP/1.1\r\n${lines.join("")}\r\n`);
    socket
      .on("error", () => upstream.destroy())
      .pipe(upstream)
      .pipe(socket);
  });
  await once(proxy.listen(0, "127.0.0.1").unref(), "listening");
  return `http://127.0.0.1:${proxy.address().port}/lab/drench/`;
}

browserTest("under a path prefix, the first page lists sessions and runs an example", async (daemon, page) => {
  await finished(daemon, tarp);
  const root = await prefixProxy(daemon);
  await page.goto(root);
  await page.locator(".sessions a", { hasText: MARKUP }).waitFor();
  assert.ok((await page.locator("pre").textContent()).includes(`curl --json @scene.json ${root}v1/sessions`));
  await page.locator(".card", { hasText: "tarp.json" }).getByRole("button").click();
  await page.locator("canvas[data-frame]").waitFor();
  assert.equal((await daemon.ask("v1/sessions")).items.length, 2);
  await page.getByRole("link", { name: "Drench" }).click();
  await page.locator(".sessions a").nth(1).waitFor();
});

const TOKEN = "s3/cr+t???~>>=";

browserTest(
  "the token is asked for until it is right, opens the stream, and is remembered",
  async (daemon, page) => {
    const session = await daemon.post({ ...flat, time: { duration: 0.2, fps: 5 } });
    await page.goto(session.url);
    await page.getByLabel("Token").fill("wrong");
    await page.keyboard.press("Enter");
    await says(page, "did not accept");
    await page.getByLabel("Token").fill(` ${TOKEN} `);
    await page.getByRole("button", { name: "Continue" }).click();
    await drawn(page, 1);
    await page.goto(daemon.url);
    await page.getByText(session.id).waitFor();
    await page.getByRole("link", { name: "API" }).click();
    await page.getByText('"openapi"').waitFor();
  },
  { token: TOKEN, expected: /401|Authentication failed/ },
);

browserTest(
  "another site can frame a session's embed page, without the token, and no other page",
  async (daemon, page) => {
    const session = await finished(daemon, { ...flat, time: { duration: 0.4, fps: 5 } });
    const frames = [daemon.url + session.links.embed, session.url].map((url) => `<iframe src="${url}"></iframe>`);
    const site = createServer((_, answer) => answer.setHeader("Content-Type", "text/html").end(frames.join("")));
    await once(site.listen(0, "127.0.0.1").unref(), "listening");
    const blocked = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
    await page.goto(`http://localhost:${site.address().port}/`);
    await drawn(page.frameLocator("iframe >> nth=0"), 2);
    await blocked;
  },
  { token: TOKEN, expected: /frame-ancestors/ },
);

browserTest(
  "an unknown session and a lost daemon are told in plain words",
  async (daemon, page) => {
    await page.goto(`${daemon.url}#/sessions/0123456789ab`);
    await says(page, "There is no session called 0123456789ab");
    await page.goto((await daemon.post(flat)).url);
    await page.locator("canvas[data-frame]").waitFor();
    await daemon.stop();
    await says(page, /daemon does not answer|connection to the daemon was lost/);
  },
  { expected: /WebSocket connection|Failed to load resource/ },
);

browserTest(
  "without WebGL it says so, and still shows the figures",
  async (daemon, page) => {
    await page.goto((await daemon.post(tarp)).url);
    await says(page, "no WebGL");
    await page.getByText("frame 10").waitFor();
  },
  { flags: ["--disable-3d-apis"] },
);
