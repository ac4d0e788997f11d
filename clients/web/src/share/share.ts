import { urlOf } from "../api/client";
import { element, setText } from "../dom";
import { fileStem, seconds, titleOf } from "../format";
import { writeBookmark } from "../session/bookmark";
import type { Visit } from "../session/visit";
import { button } from "../ui/controls";
import { copy } from "../ui/dialogs";
import { saveBlob } from "../ui/downloads";
import { icon } from "../ui/icons";
import { menu } from "../ui/menu";
import type { Viewer } from "../view/viewer";
import { addressOf } from "./address";
import { film } from "./video";

function viewerOf({ picture }: Visit): Viewer {
  if (!picture.viewer) throw new Error("This browser has no WebGL 2, so there is no picture to save.");
  return picture.viewer;
}

/** It has this page's camera and look, and plays in a loop. */
function embedCode(visit: Visit): string {
  const bookmark = writeBookmark({ ...visit.bookmark, frame: undefined, loop: true });
  const src = `${urlOf(visit.session.links.embed)}#${bookmark}`;
  return Object.assign(element("iframe", ""), { src, title: titleOf(visit.session), width: 720, height: 480 })
    .outerHTML;
}

async function savePicture(visit: Visit): Promise<void> {
  const name = `${fileStem(visit.session.name)}-${visit.shown?.stats.frame}.png`;
  saveBlob(await viewerOf(visit).snapshot(), name);
}

async function saveVideo(visit: Visit, signal: AbortSignal): Promise<void> {
  const viewer = viewerOf(visit);
  const stop = new AbortController();
  const length = element("span", "", seconds(0));
  const stopButton = button("danger filming", () => stop.abort(), icon("stop"), "Stop and save the video", length);
  signal.addEventListener("abort", () => stop.abort());
  visit.picture.root.append(stopButton);
  const video = await film(visit, viewer, stop.signal, (time) => setText(length, seconds(time))).finally(() => {
    stop.abort();
    stopButton.remove();
  });
  saveBlob(video, `${fileStem(visit.session.name)}.mp4`);
}

export function shareMenu(visit: Visit, signal: AbortSignal): HTMLElement {
  const filmed = visit.session.record ? "The recording, from this camera" : "What happens until you stop it";
  return menu("share", "Share", [
    ["Copy link", "This frame, camera and look", () => copy(new URL(addressOf(visit), location.href).href, "the link")],
    ["Copy embed code", "A view-only frame for another site", () => copy(embedCode(visit), "the embed code")],
    ["Save picture", "This view as a PNG", () => savePicture(visit)],
    ["Save video", filmed, () => saveVideo(visit, signal)],
  ]);
}
