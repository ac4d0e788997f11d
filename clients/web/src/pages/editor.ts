import { jobAddress, openSession } from "../addresses";
import { getJson, send, urlOf } from "../api/client";
import { hasToken } from "../api/credentials";
import { persist } from "../api/retry";
import { createSession } from "../api/routes";
import type { Job } from "../api/types";
import { curlPost } from "../curl";
import { element } from "../dom";
import { Checker } from "../editor/checker";
import { Code } from "../editor/code";
import { Draft } from "../editor/draft";
import { originOf } from "../editor/origins";
import { type Rule, Schema } from "../editor/schema";
import { JsonTree } from "../editor/tree";
import { Uploads } from "../editor/uploads";
import { fileStem } from "../format";
import { button, caption } from "../ui/controls";
import { copy } from "../ui/dialogs";
import { saveBlob } from "../ui/downloads";
import { icon } from "../ui/icons";
import { complain, Notice, showTrouble } from "../ui/notices";
import { nameWindow, topBar } from "./top-bar";

async function run(text: string): Promise<void> {
  if (new JsonTree(text).isJob) location.hash = jobAddress((await send<Job>("POST", "v1/jobs", text)).id);
  else openSession(await createSession(text));
}

function copyAsCurl(text: string): Promise<void> {
  const path = new JsonTree(text).isJob ? "v1/jobs" : "v1/sessions";
  return copy(curlPost(hasToken(), urlOf(path).href, text), "the curl command");
}

function save(text: string): void {
  const tree = new JsonTree(text);
  saveBlob(new Blob([text]), `${fileStem(tree.stringOf(tree.at(["name"])) ?? "scene")}.json`);
}

async function fetchSchema(signal: AbortSignal): Promise<Schema> {
  const [scene, api] = await Promise.all([
    getJson<Rule>("v1/scene.schema.json", signal),
    getJson<{ components: { schemas: { JobFile: Rule } } }>("v1/openapi.json", signal),
  ]);
  return new Schema(scene, api.components.schemas.JobFile);
}

function fill(main: HTMLElement, draft: Draft, text: string, signal: AbortSignal): void {
  const changed = (): void => {
    draft.keep(code.text);
    revert.hidden = !draft.exists;
    checker.schedule();
  };
  const code: Code = new Code(text, changed, () => start.click());
  const checker = new Checker(code);
  const uploads = new Uploads(code, () => checker.schedule(0));
  const start = button("primary", () => run(code.text), icon("play"), "Run");
  const revert = button("plain", async () => code.replace(await draft.fetchOriginal()), ...caption("undo", "Revert"));
  const tools = [
    uploads.picker,
    button("plain", () => save(code.text), ...caption("download", "Save")),
    button("plain", () => copyAsCurl(code.text), ...caption("copy", "Copy as curl")),
  ];
  start.title = "Ctrl+Enter";
  revert.hidden = !draft.exists;
  const toolbar = element("div", "toolbar crowded", ...tools, revert, start);
  main.append(element("div", "desk", toolbar, uploads.list, code.root, checker.verdict.root), checker.preview.root);
  uploads.watchDrops(main);
  checker.schedule(0);
  persist(() => fetchSchema(signal), showTrouble, signal).then((schema) => {
    code.schema = schema;
    main.dataset.completes = "";
  }, complain);
  signal.addEventListener("abort", () => {
    checker.dispose();
    code.dispose();
  });
}

export function showEditor(body: HTMLElement, query: URLSearchParams, signal: AbortSignal): void {
  const notice = new Notice();
  const main = element("main", "editor", notice.root);
  const draft = new Draft(originOf(query), signal);
  nameWindow("Editor");
  body.replaceChildren(topBar("Editor"), main);
  draft.open().then(
    (text) => signal.aborted || fill(main, draft, text, signal),
    (error) => notice.show(error),
  );
}
