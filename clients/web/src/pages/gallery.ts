import { editorAddress, openSession } from "../addresses";
import { getBlob, getJson, getText, urlOf } from "../api/client";
import { hasToken } from "../api/credentials";
import { persist } from "../api/retry";
import { createSession, examplePath } from "../api/routes";
import type { Example, List } from "../api/types";
import { curlCommand, shellWord } from "../curl";
import { element, link, withAttributes } from "../dom";
import { thumbnailOf } from "../thumbnails";
import { button, iconButton, named } from "../ui/controls";
import { copy } from "../ui/dialogs";
import { icon } from "../ui/icons";
import { complain, Notice, showTrouble } from "../ui/notices";
import { topBar } from "./top-bar";

/** These show liquid and cloth together, so they lead. */
const FIRST_SCENES = ["tarp", "awning", "curtain", "wring_towel", "balloon", "cheesecloth", "washing_in_rain"];

function rankOf({ name }: Example): number {
  return FIRST_SCENES.includes(name) ? FIRST_SCENES.indexOf(name) : FIRST_SCENES.length;
}

/** A plain link cannot carry the token, so with one the page fetches the document and shows its copy. */
function documentLink(path: string, label: string): HTMLElement {
  const made = link(path, "aside wide-only", label);
  made.onclick = (event) => {
    if (!hasToken()) return;
    event.preventDefault();
    getBlob(path).then((document) => location.assign(URL.createObjectURL(document)), complain);
  };
  return made;
}

/** It follows light and dark. */
function thumbnail(name: string, signal: AbortSignal): HTMLElement {
  const image = withAttributes(element("img", ""), { alt: "", loading: "lazy" });
  const load = (): void => {
    const address = thumbnailOf(name);
    if (address) image.src = address;
  };
  matchMedia("(prefers-color-scheme: dark)").addEventListener("change", load, { signal });
  load();
  return image;
}

function card({ name, title = name, description = "" }: Example, signal: AbortSignal): HTMLElement {
  const run = async (): Promise<void> => openSession(await createSession(await getText(examplePath(name))));
  const cover = button("cover", run, thumbnail(name, signal), element("span", "button primary", icon("play"), "Run"));
  const edit = named(link(editorAddress("scene", name), "button plain square", icon("edit")), `Edit ${title}`);
  cover.setAttribute("aria-label", `Run ${title}`);
  return element("li", "panel card", cover, element("h2", "", title), edit, element("p", "", description));
}

function curlSample(): HTMLElement {
  const at = (path: string): string => shellWord(urlOf(path).href);
  const lines = [
    curlCommand(hasToken(), "-o scene.json", at(examplePath("tarp"))),
    curlCommand(hasToken(), "--json @scene.json", at("v1/sessions")),
  ].join("\n");
  const copyButton = iconButton("copy", "Copy the commands", () => copy(lines, "the commands"));
  return element("div", "panel sample", element("pre", "", lines), copyButton);
}

export function showGallery(body: HTMLElement, signal: AbortSignal): void {
  const cards = element("ul", "cards");
  const notice = new Notice();
  const lead = "Run a scene, pull on it while it runs, and then make it your own.";
  const main = element(
    "main",
    "page gallery",
    element("header", "hero", element("h1", "", "Liquid and cloth, acting on each other"), element("p", "", lead)),
    notice.root,
    cards,
    element("h2", "", "From a terminal"),
    curlSample(),
  );
  document.title = "Drench";
  body.replaceChildren(topBar("Gallery", documentLink("v1/openapi.json", "API")), main);
  persist(() => getJson<List<Example>>("v1/scenes", signal), showTrouble, signal).then(
    ({ items }) => cards.append(...items.sort((a, b) => rankOf(a) - rankOf(b)).map((example) => card(example, signal))),
    (error) => notice.show(error),
  );
}
