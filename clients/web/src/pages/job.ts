import { getJson, getText } from "../api/client";
import { persist, poll } from "../api/retry";
import { jobPath } from "../api/routes";
import type { Job } from "../api/types";
import { parseCsv } from "../csv";
import { element } from "../dom";
import { fileStem, titleOf } from "../format";
import { RunTable } from "../job/run-table";
import { showState, stateBadge } from "../ui/badge";
import { button, caption } from "../ui/controls";
import { download } from "../ui/downloads";
import { Notice, showTrouble } from "../ui/notices";
import { deleteJob } from "./deletion";
import { jobProgress } from "./jobs";
import { nameWindow, topBar } from "./top-bar";

function actions(job: Job): HTMLElement {
  const saveTable = (): unknown => download(jobPath(job.id, "/table"), `${fileStem(job.name)}.csv`);
  const deleteAndLeave = async (): Promise<void> => {
    if (await deleteJob(job)) location.hash = "#/jobs";
  };
  return element(
    "div",
    "actions",
    button("", saveTable, ...caption("download", "Download CSV")),
    button("", deleteAndLeave, ...caption("trash", "Delete")),
  );
}

/** A large job's table is costly, so it is fetched only when a run has changed its state. */
async function follow(main: HTMLElement, id: string, signal: AbortSignal): Promise<void> {
  const first = await persist(() => getJson<Job>(jobPath(id), signal), showTrouble, signal);
  const badge = stateBadge(first.state);
  const progress = element("div", "");
  const table = new RunTable(first.sessions ?? []);
  const heading = element("div", "heading", element("h1", "", titleOf(first)), badge);
  nameWindow(titleOf(first));
  main.append(element("header", "page-head", heading, actions(first)), progress, table.root);

  let tabled = "";
  const refresh = async (): Promise<void> => {
    const job = await getJson<Job>(jobPath(id, "?sessions=false"), signal);
    if (JSON.stringify(job.counts) !== tabled) {
      const [names = [], ...rows] = parseCsv(await getText(jobPath(id, "/table"), signal));
      table.show({ names, rows });
      tabled = JSON.stringify(job.counts);
    }
    showState(badge, job.state);
    progress.replaceChildren(jobProgress(job));
  };
  await poll(refresh, showTrouble, signal);
}

export function showJob(body: HTMLElement, id: string, signal: AbortSignal): void {
  const notice = new Notice();
  const main = element("main", "page", notice.root);
  nameWindow("Job");
  body.replaceChildren(topBar("Jobs"), main);
  follow(main, id, signal).catch((error) => notice.show(error));
}
