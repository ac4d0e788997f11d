import { examplePath, getBlob, listExamples, listSessions, runExample, urlOf } from "../api/client";
import { hasToken } from "../api/credentials";
import type { Example, List, Session } from "../api/types";
import { button, element, link } from "../dom";
import { seconds, shellWord } from "../format";
import { Notice, stateBadge, titleOf, topBar } from "./parts";

const REFRESH_MILLISECONDS = 2000;

function sessionHash(session: Session): string {
  return `#/sessions/${session.id}`;
}

/** A plain link cannot carry the token, so with one the page fetches the document and shows its copy. */
function documentLink(path: string, className: string, label: string, notice: Notice): HTMLElement {
  const made = link(path, className, label);
  made.onclick = (event) => {
    if (!hasToken()) return;
    event.preventDefault();
    getBlob(path).then(
      (copy) => location.assign(URL.createObjectURL(copy)),
      (error) => notice.show(error),
    );
  };
  return made;
}

function exampleCard(example: Example, notice: Notice, signal: AbortSignal): HTMLElement {
  const title = example.title || example.name;
  const run = button("Run", async () => {
    run.disabled = true;
    try {
      location.hash = sessionHash(await runExample(example.name, signal));
    } catch (error) {
      notice.show(error);
      run.disabled = false;
    }
  });
  run.setAttribute("aria-label", `Run ${title}`);
  const source = documentLink(examplePath(example.name), "", `${example.name}.json`, notice);
  const actions = element("div", "actions", run, source);
  return element("li", "panel card", element("h3", "", title), element("p", "", example.description ?? ""), actions);
}

function sessionRow(session: Session): HTMLElement {
  const cells = [
    element("span", "name", titleOf(session)),
    element("code", "", session.id),
    element("span", "time", seconds(session.time)),
    stateBadge(session.state),
  ];
  return element("li", "", link(sessionHash(session), "", ...cells));
}

function sessionRows({ items, next }: List<Session>): HTMLElement[] {
  if (items.length === 0) return [element("li", "remark", "None yet. Run an example, or post a scene.")];
  const rows = items.map(sessionRow);
  return next ? [...rows, element("li", "remark", `These are the newest ${items.length}.`)] : rows;
}

function curlLines(): string {
  const at = (path: string): string => shellWord(urlOf(path).href);
  const curl = hasToken() ? 'curl --oauth2-bearer "$DRENCH_TOKEN"' : "curl";
  return `${curl} -o scene.json ${at(examplePath("tarp"))}\n${curl} --json @scene.json ${at("v1/sessions")}`;
}

/** Rebuilds the list only when it has changed, so that it keeps the keyboard's focus. */
async function followSessions(list: HTMLElement, notice: Notice, signal: AbortSignal): Promise<void> {
  let shown = "";
  while (!signal.aborted) {
    try {
      const sessions = await listSessions(signal);
      const latest = JSON.stringify(sessions);
      if (latest !== shown) list.replaceChildren(...sessionRows(sessions));
      shown = latest;
      notice.clear();
    } catch (error) {
      notice.show(error);
    }
    await new Promise((resolve) => setTimeout(resolve, REFRESH_MILLISECONDS));
  }
}

export function showHome(body: HTMLElement, signal: AbortSignal): void {
  const examples = element("ul", "cards");
  const sessions = element("ul", "panel sessions");
  const examplesNotice = new Notice();
  const sessionsNotice = new Notice();
  const main = element(
    "main",
    "home",
    element("h1", "", "Liquid and cloth, acting on each other"),
    element("h2", "", "Examples"),
    examplesNotice.root,
    examples,
    element("h2", "", "Your own scene"),
    element("p", "", "Save an example, change it, and post it. Then open the url in the answer."),
    element("pre", "panel", curlLines()),
    element("h2", "", "Sessions"),
    sessionsNotice.root,
    sessions,
  );
  document.title = "Drench";
  body.replaceChildren(topBar(documentLink("v1/openapi.json", "aside", "API", examplesNotice)), main);

  listExamples(signal).then(
    ({ items }) => examples.append(...items.map((example) => exampleCard(example, examplesNotice, signal))),
    (error) => examplesNotice.show(error),
  );
  void followSessions(sessions, sessionsNotice, signal);
}
