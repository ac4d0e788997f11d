import { remove } from "../api/client";
import { jobPath, sessionPath } from "../api/routes";
import type { Job, Session } from "../api/types";
import { counted, titleOf } from "../format";
import { confirmDeletion } from "../ui/dialogs";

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
