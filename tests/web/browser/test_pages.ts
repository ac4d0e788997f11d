/** The gallery, the lists, the token and the embed. */

import assert from "node:assert/strict";
import { lasting, MARKUP, TAP, TARP } from "./scenes";
import { otherSite, prefixProxy } from "./sites";
import { browserTest, choose, copied, drawn, finished, press, savedBy, says, sessionOn, shows, until } from "./steps";

const TOKEN = "s3/cr+t???~>>=";

browserTest("under a path prefix, one click in the gallery runs a scene and draws it", async (daemon, page) => {
  const root = await prefixProxy(daemon);
  const { items } = await daemon.ask("v1/scenes");
  const { title } = items.find(({ name }: { name: string }) => name === "drop_on_strip");
  await page.goto(root);
  await shows(page, ".card", title);
  assert.equal(await page.locator(".card").count(), items.length);
  await page.waitForFunction(() => document.querySelector<HTMLImageElement>(".card img")?.naturalWidth);
  await shows(page, "pre", `curl --json @scene.json ${root}v1/sessions`);
  await press(page, `Run ${title}`);
  await drawn(page);
  assert.equal((await daemon.ask(await sessionOn(page))).name, title);
  await page.getByRole("link", { name: "Sessions" }).click();
  await shows(page, "tbody tr", title);
});

browserTest("the list of sessions shows names as text, downloads every format, and deletes", async (daemon, page) => {
  await finished(daemon, { ...lasting(0.2), name: MARKUP });
  await page.goto(`${daemon.url}#/sessions`);
  await shows(page, "tbody tr", /<img src="x"> & co.*finished.*frame 2 of 2/);

  const saved = new Map<string, Buffer>();
  for (const label of await page.locator(".menu-items b").allTextContents()) {
    const { name, bytes } = await savedBy(page, () => choose(page, "Download", label));
    saved.set(name.replace(/^[\w-]+\./, ""), bytes);
  }
  const { paths } = await daemon.ask("v1/openapi.json");
  for (const format of paths["/v1/sessions/{id}/export"].get.parameters[0].schema.enum) {
    const [ending, start] = format === "drench" ? [format, /^SQLite/] : [`${format}.zip`, /^PK/];
    assert.match(String(saved.get(ending)), start);
  }
  assert.match(String(saved.get("csv")), /^frame,time/);
  assert.equal(JSON.parse(String(saved.get("json"))).name, MARKUP);

  await press(page, `Delete ${MARKUP}`);
  await press(page, "Cancel");
  assert.equal((await daemon.ask("v1/sessions")).items.length, 1);
  await press(page, `Delete ${MARKUP}`);
  await press(page, "Delete");
  await shows(page, ".empty", "No sessions yet");
  assert.deepEqual((await daemon.ask("v1/sessions")).items, []);
});

browserTest("the list says what a run is waiting for", async (daemon, page) => {
  const session = await daemon.post(lasting(600), "?paused=true");
  await page.goto(`${daemon.url}#/sessions`);
  await shows(page, "tbody tr", "frame 0 of");
  const items = [{ ...session, waiting_for: "another program to stop reading its recording" }];
  await page.route(/v1\/sessions\?/, (route) => route.fulfill({ json: { items, next: null } }));
  await shows(page, "tbody tr", "waiting for another program");
});

browserTest("a long list comes in pages", async (daemon, page) => {
  for (let number = 0; number < 51; number++) {
    await daemon.post({ name: `Number ${number}`, domain: { size: [1, 1], cell: 0.1 } }, "?paused=true");
  }
  await page.goto(`${daemon.url}#/sessions`);
  await shows(page, "tbody tr", "Number 50");
  await page.getByRole("link", { name: "Older" }).click();
  await shows(page, "tbody tr", "Number 0");
  assert.equal(await page.locator("tbody tr").count(), 1);
});

browserTest(
  "a sweep's runs are in a table that sorts, opens a run, downloads and deletes",
  async (daemon, page) => {
    const job = { name: MARKUP, scene: lasting(0.2), sweep: { "sources.tap.rate": [0.01, 0.005, 0.02] } };
    await daemon.ask("v1/jobs", { method: "POST", body: JSON.stringify(job) });
    await page.goto(`${daemon.url}#/jobs`);
    await shows(page, "tbody tr", "3 of 3 runs finished");
    await page.getByRole("link", { name: MARKUP }).click();
    await press(page, /^liquid\.emitted/);
    assert.deepEqual(await page.locator("td.parameter").allTextContents(), ["0.005", "0.01", "0.02"]);
    await press(page, /^liquid\.emitted/);
    assert.deepEqual(await page.locator("td.run").allTextContents(), ["Run 2", "Run 0", "Run 1"]);
    assert.match(String((await savedBy(page, () => press(page, "Download CSV"))).bytes), /^run,.*scene\.sources/);

    await page.getByRole("link", { name: "Run 2" }).click();
    assert.equal((await daemon.ask(`${await sessionOn(page)}/scene`)).sources.tap.rate, 0.02);
    await page.getByRole("link", { name: "In a job" }).click();
    await shows(page, "td.run", "Run 0");
    await press(page, "Delete");
    await page.getByRole("dialog").getByRole("button", { name: "Delete" }).click();
    await shows(page, ".empty", "No jobs yet");
  },
  { webgl: false },
);

browserTest(
  "a job's table shows text as it was typed, and its CSV guards what would be a formula",
  async (daemon, page) => {
    const names = ["=1+1", "a;=1+1", '"@b";-c', "1.23456789", MARKUP];
    await daemon.ask("v1/jobs", {
      method: "POST",
      body: JSON.stringify({ scene: lasting(0.1), sweep: { name: names } }),
    });
    await page.goto(`${daemon.url}#/jobs`);
    await page.locator("tbody a").first().click();
    await shows(page, "td.run", "Run 4");
    assert.deepEqual(await page.locator("td.parameter").allTextContents(), names);
    assert.match(String((await savedBy(page, () => press(page, "Download CSV"))).bytes), /"a;'=1\+1"/);
  },
  { webgl: false },
);

browserTest(
  "the token is asked for until it is right, opens the stream and downloads, and is remembered",
  async (daemon, page) => {
    const session = await finished(daemon, lasting(0.1));
    await page.goto(session.url);
    await page.getByLabel("Token").fill("wrong");
    await page.keyboard.press("Enter");
    await says(page, "did not accept");
    await page.getByLabel("Token").fill(` ${TOKEN} `);
    await press(page, "Continue");
    await drawn(page, 1);
    assert.match(String((await savedBy(page, () => choose(page, "Download", "NPZ"))).bytes), /^PK/);
    await page.goto(daemon.url);
    await shows(page, "pre", '"$DRENCH_TOKEN"');
    await page.getByRole("link", { name: "API" }).click();
    await page.getByText('"openapi"').waitFor();
  },
  { token: TOKEN, expected: /401|Authentication failed/ },
);

browserTest(
  "a user whom the daemon does not serve reads why, on any page",
  async (daemon, page) => {
    await page.setExtraHTTPHeaders({ "X-Forwarded-For": "127.0.0.1" }); // A proxy's user is unknown to the daemon.
    for (const address of ["", "edit", "sessions/0123456789ab", "jobs"]) {
      await page.goto("about:blank");
      await page.goto(`${daemon.url}#/${address}`);
      await shows(page, "main.token", /serves only the user who started it.*DRENCH_TOKEN/);
    }
    await page.setExtraHTTPHeaders({});
    await press(page, "Try again");
    await shows(page, ".empty", "No jobs yet");
  },
  { expected: /403|404/, webgl: false },
);

browserTest("the embed code carries the look, and cannot steer the run", async (daemon, page) => {
  const session = await daemon.post({ ...lasting(600), name: MARKUP });
  await page.goto(session.url);
  await press(page, "Tension");
  await choose(page, "Share", "Copy embed code");
  await page.goto(await otherSite(await copied(page, "the embed code")));
  const embed = page.frameLocator("iframe");
  assert.equal(await page.locator("iframe").getAttribute("title"), MARKUP);
  await embed.locator(".legend", { hasText: "Tension" }).waitFor();
  await press(embed, "Pause");
  await embed.getByLabel("Timeline").fill("0");
  await drawn(embed, 0);
  assert.equal((await daemon.ask(session.links.self)).state, "running");
});

browserTest(
  "another site can frame a session's embed page, without the token, and no other page",
  async (daemon, page) => {
    const session = await finished(daemon, lasting(0.2));
    const frames = [daemon.url + session.links.embed, session.url].map((url) => `<iframe src="${url}"></iframe>`);
    const blocked = page.waitForEvent("console", (message) => message.text().includes("frame-ancestors"));
    await page.goto(await otherSite(frames.join("")));
    await drawn(page.frameLocator("iframe >> nth=0"), 2);
    assert.ok(
      await page.frameLocator("iframe >> nth=0").locator(".look-bar").isHidden(),
      "it would cover a small frame",
    );
    await blocked;
  },
  { token: TOKEN, expected: /frame-ancestors/ },
);

browserTest(
  "the frame of a deleted session says so",
  async (daemon, page) => {
    const { links } = await daemon.post(TAP, "?paused=true");
    await daemon.ask(links.self, { method: "DELETE" });
    await page.goto(await otherSite(`<iframe src="${daemon.url}${links.embed}"></iframe>`));
    await page.frameLocator("iframe").getByText("its session has been deleted").waitFor();
  },
  { token: TOKEN, expected: /403/, webgl: false },
);

browserTest(
  "what is unknown, has failed or has been deleted is told in plain words",
  async (daemon, page) => {
    await page.goto(`${daemon.url}#/sessions/0123456789ab`);
    await says(page, "There is no session called 0123456789ab");
    await page.goto(`${daemon.url}#/jobs/0123456789ab`);
    await says(page, "There is no job");
    assert.equal(await page.title(), "Job · Drench");

    const sources = { flood: { shape: { type: "sphere", center: [0.5, 0.5], radius: 0.2 }, rate: 2 } };
    await page.goto((await daemon.post({ domain: TAP.domain, sources }, "?pace=fast")).url);
    await says(page, /The run failed: .*"flood"/);
    await shows(page, ".badge", "failed");

    const session = await daemon.post(TAP);
    await page.goto(session.url);
    await shows(page, ".badge", "running");
    await daemon.ask(session.links.self, { method: "DELETE" });
    await says(page, "was deleted");
  },
  { expected: /404/, webgl: false },
);

browserTest(
  "without WebGL it says so, and still plots",
  async (daemon, page) => {
    await page.goto(`${(await finished(daemon, TARP)).url}?frame=10`);
    await says(page, "no WebGL");
    await shows(page, ".plot", /Free8\.00 L/);
  },
  { webgl: false },
);

browserTest(
  "every page fits a phone, and follows light and dark",
  async (daemon, page) => {
    const name = "Unbroken".repeat(12);
    const body = JSON.stringify({ name, scene: { ...lasting(0.1), name }, sweep: { "sources.tap.rate": [0.01] } });
    const job = await daemon.ask("v1/jobs", { method: "POST", body });
    const pages = {
      "": ".card",
      edit: ".size dd",
      sessions: "tbody tr",
      jobs: "tbody tr",
      [`jobs/${job.id}`]: "tbody tr",
      [`sessions/${job.sessions[0]}`]: ".plot",
    };
    for (const [address, part] of Object.entries(pages)) {
      await page.goto("about:blank");
      await page.goto(`${daemon.url}#/${address}`);
      await page.locator(part).first().waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360, address);
    }
    await press(page, "Touch");
    await page.getByLabel("Gravity: Along y").waitFor();

    const red = () => page.evaluate(() => Number(/\d+/.exec(getComputedStyle(document.body).backgroundColor)));
    assert.ok((await red()) < 40);
    await page.emulateMedia({ colorScheme: "light" });
    await until(red, (level) => level > 220);
  },
  { context: { viewport: { width: 360, height: 640 }, hasTouch: true } },
);
