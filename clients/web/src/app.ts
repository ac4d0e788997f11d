import { parseAddress } from "./addresses";
import { FORBIDDEN, TOKEN_NEEDED } from "./api/client";
import { showEditor } from "./pages/editor";
import { showEmbedded } from "./pages/embed";
import { showGallery } from "./pages/gallery";
import { showJob } from "./pages/job";
import { showJobs } from "./pages/jobs";
import { showSession } from "./pages/session";
import { showSessions } from "./pages/sessions";
import { showForbidden, showTokenForm } from "./pages/token";

const { body } = document;
let leaving = new AbortController();

/** A page fills the body, and stops all that it started when its signal aborts. */
function turnPage(): AbortSignal {
  leaving.abort();
  leaving = new AbortController();
  return leaving.signal;
}

function route(): void {
  const { steps, query } = parseAddress(location.hash);
  const [section, id] = steps;
  const signal = turnPage();
  if (section === "sessions" && id) showSession(body, id, query, signal);
  else if (section === "sessions") showSessions(body, query, signal);
  else if (section === "jobs" && id) showJob(body, id, signal);
  else if (section === "jobs") showJobs(body, query, signal);
  else if (section === "edit") showEditor(body, query, signal);
  else showGallery(body, signal);
  scrollTo(0, 0);
}

function askForToken(): void {
  turnPage();
  showTokenForm(body, route);
}

function explainRefusal(event: Event): void {
  turnPage();
  showForbidden(body, (event as CustomEvent<Error>).detail, route);
}

const embedded = /\/v1\/sessions\/([^/]+)\/embed$/.exec(location.pathname)?.[1];
if (embedded === undefined) {
  addEventListener("hashchange", route);
  addEventListener(TOKEN_NEEDED, askForToken);
  addEventListener(FORBIDDEN, explainRefusal);
  route();
} else {
  showEmbedded(body, embedded, parseAddress(location.hash).query, turnPage());
}
