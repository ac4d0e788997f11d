import { editorAddress, jobAddress } from "../addresses";
import type { Job } from "../api/types";
import { link } from "../dom";
import { count, counted, titleOf } from "../format";
import { iconButton } from "../ui/controls";
import { icon } from "../ui/icons";
import { deleteJob } from "./deletion";
import { type Listing, progressBar, showListing } from "./listing";

export function jobProgress({ runs, counts, frames, total_frames, waiting_for }: Job): HTMLElement {
  const { finished = 0, ...others } = counts;
  const words = [
    `${count(finished)} of ${counted(runs, "run")} finished`,
    ...Object.entries(others).map(([state, number]) => (number > 0 ? `${count(number)} ${state}` : "")),
    waiting_for,
  ];
  return progressBar(frames / (total_frames || 1), words.filter(Boolean).join(" · "));
}

export function showJobs(body: HTMLElement, query: URLSearchParams, signal: AbortSignal): void {
  const listing: Listing<Job> = {
    section: "Jobs",
    addressOf: jobAddress,
    emptiness: "No jobs yet. A job runs one scene many times, with the values that you choose to vary.",
    offer: link(editorAddress("new", "sweep"), "button", icon("plus"), "New sweep"),
    progress: { version: (job) => JSON.stringify(job), cell: jobProgress },
    actions: (job) => [iconButton("trash", `Delete ${titleOf(job)}`, () => deleteJob(job))],
  };
  showListing(body, listing, query.get("cursor"), signal);
}
