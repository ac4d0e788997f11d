import { showHome } from "./pages/home";
import { showSession } from "./pages/session";

let leaving = new AbortController();

/** A page fills the body, and stops all that it started when its signal aborts. */
function route(): void {
  leaving.abort();
  leaving = new AbortController();
  const id = /^#\/sessions\/([^/?]+)/.exec(location.hash)?.[1];
  if (id === undefined) showHome(document.body, leaving.signal);
  else showSession(document.body, id, leaving.signal);
}

addEventListener("hashchange", route);
route();
