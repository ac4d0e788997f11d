import { jobAddress, openSession } from "../addresses";
import { getJson, send, urlOf } from "../api/client";
import { hasToken } from "../api/credentials";
import { messageOf } from "../api/errors";
import { persist } from "../api/retry";
import { createSession } from "../api/routes";
import type { Job } from "../api/types";
import { curlPost } from "../curl";
import { element } from "../dom";
import { Draft } from "../drafts/draft";
import { DraftList } from "../drafts/list";
import { draftStore } from "../drafts/store";
import { Checker } from "../editor/checker";
import { Code } from "../editor/code";
import { addressOfOrigin, type Origin, originOf } from "../editor/origins";
import { type Rule, Schema } from "../editor/schema";
import { JsonTree } from "../editor/tree";
import { Uploads } from "../editor/uploads";
import { fileStem } from "../format";
import { button, caption } from "../ui/controls";
import { copy } from "../ui/dialogs";
import { saveBlob } from "../ui/downloads";
import { icon } from "../ui/icons";
import { complain, showTrouble, tell } from "../ui/notices";
import { Strip } from "../ui/strip";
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

/** What the editor starts with. */
interface Opening {
  text: string;
  /** Set if the text is a draft's. */
  draftId?: string;
  /** Set if the origin was fetched. */
  original?: string;
  /** Why it is not what the address asked for. */
  problem?: string;
}

/** A draft opens only if the address names it, and then even if its origin is gone. */
async function openingOf(origin: Origin, draftId: string | null, signal: AbortSignal): Promise<Opening> {
  if (draftId !== null) {
    const text = await draftStore.read(draftId);
    if (text !== undefined) return { text, draftId };
  }
  try {
    const original = await persist(() => origin.fetch(signal), showTrouble, signal);
    const problem = "This browser does not have the draft in the address, so this is the text that it started from.";
    return { text: original, original, ...(draftId !== null && { problem }) };
  } catch (error) {
    return { text: "", problem: messageOf(error) };
  }
}

function fill(main: HTMLElement, origin: Origin, opening: Opening, signal: AbortSignal): void {
  const draft = new Draft(draftStore, origin.name, opening.text, opening.draftId, (id) => {
    history.replaceState(null, "", addressOfOrigin(origin.name, id));
    drafts.review(); // Undo may go back to a draft that has been deleted.
  });
  draft.original = opening.original;
  const changed = (isWhole: boolean): void => {
    draft.change(code.text, isWhole);
    revert.hidden = draft.isOriginal;
    checker.schedule();
  };
  const restoreOriginal = async (): Promise<void> => {
    draft.original ??= await persist(() => origin.fetch(signal), showTrouble, signal);
    code.replace(draft.original);
    tell("Reverted. Undo brings back what was here, and it is also under Drafts.");
  };
  const code: Code = new Code(opening.text, changed, () => start.click());
  const checker = new Checker(code);
  const uploads = new Uploads(code, () => checker.schedule(0));
  const drafts: DraftList = new DraftList(draft, signal);
  const start = button("primary", () => run(code.text), icon("play"), "Run");
  const revert = button("plain", restoreOriginal, ...caption("undo", "Revert"));
  const tools = [
    uploads.picker,
    button("plain", () => save(code.text), ...caption("download", "Save")),
    button("plain", () => copyAsCurl(code.text), ...caption("copy", "Copy as curl")),
    drafts.opener,
  ];
  start.title = "Ctrl+Enter";
  revert.hidden = opening.draftId === undefined;
  if (opening.problem) new Strip(drafts.news).fail(opening.problem);
  const toolbar = element("div", "toolbar crowded", ...tools, revert, start);
  const desk = element("div", "desk", toolbar, drafts.news, uploads.list, code.root, checker.verdict.root);
  main.append(desk, checker.preview.root);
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
  const main = element("main", "editor");
  const origin = originOf(query);
  nameWindow("Editor");
  body.replaceChildren(topBar("Editor"), main);
  openingOf(origin, query.get("draft"), signal)
    .then((opening) => signal.aborted || fill(main, origin, opening, signal))
    .catch(complain);
}
