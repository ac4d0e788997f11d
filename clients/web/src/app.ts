import { TOKEN_NEEDED } from "./api/client";
import { showHome } from "./pages/home";
import { showEmbedded, showSession } from "./pages/session";
import { showTokenForm } from "./pages/token";

let leaving = new AbortController();

/** A page fills the body, and stops all that it started when its signal aborts. */
function turnPage(): AbortSignal {
  leaving.abort();
  leaving = new AbortController();
  return leaving.signal;
}

function route(): void {
  const id = /^#\/sessions\/([^/?]+)/.exec(location.hash)?.[1];
  if (id === undefined) showHome(document.body, turnPage());
  else showSession(document.body, id, turnPage());
}

function askForToken(): void {
  turnPage();
  showTokenForm(document.body, route);
}

const embedded = /\/v1\/sessions\/([^/]+)\/embed$/.exec(location.pathname)?.[1];
if (embedded === undefined) {
  addEventListener("hashchange", route);
  addEventListener(TOKEN_NEEDED, askForToken);
  route();
} else {
  showEmbedded(document.body, embedded, turnPage());
}
