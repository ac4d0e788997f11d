/** Pieces that more than one page shows. */

import { remove } from "../api/client";
import { jobPath, sessionPath } from "../api/routes";
import type { Job, Session } from "../api/types";
import { type Child, element, link, withAttributes } from "../dom";
import { counted, titleOf } from "../format";
import { confirmDeletion } from "../ui/dialogs";

const SECTIONS = { Gallery: "#/", Editor: "#/edit", Sessions: "#/sessions", Jobs: "#/jobs" };

export type Section = keyof typeof SECTIONS;

export function topBar(current: Section | undefined, ...children: Child[]): HTMLElement {
  const links = Object.entries(SECTIONS).map(([label, address]) =>
    withAttributes(link(address, "", label), label === current ? { "aria-current": "page" } : {}),
  );
  const brand = link("#/", "brand", element("span", "caption", "Drench"));
  return element("header", "top-bar", brand, element("nav", "", ...links), ...children);
}

export function nameWindow(title: string): void {
  document.title = `${title} · Drench`;
}

/** False if the user thinks better of it. */
export async function deleteSession(session: Session): Promise<boolean> {
  const isSure = await confirmDeletion(titleOf(session), "Its run stops, and its recording is removed.");
  if (isSure) await remove(sessionPath(session.id));
  return isSure;
}

export async function deleteJob(job: Job): Promise<boolean> {
  const isSure = await confirmDeletion(titleOf(job), `That removes its ${counted(job.runs, "run")} too.`);
  if (isSure) await remove(jobPath(job.id));
  return isSure;
}
