/** The pages that stand in for any other while the daemon does not let this browser in. */

import { hasToken, keepToken } from "../api/credentials";
import { element, withAttributes } from "../dom";
import { button } from "../ui/controls";
import { Notice } from "../ui/notices";
import { topBar } from "./top-bar";

/** Asks for the daemon's token, and calls `retry` once it has one to try. */
export function showTokenForm(body: HTMLElement, retry: () => void): void {
  const input = Object.assign(element("input", ""), {
    type: "password",
    required: true,
    pattern: "\\s*[!-~]+\\s*",
    title: "ASCII letters, digits and signs, without spaces",
    autocomplete: "current-password",
  });
  const notice = new Notice();
  if (hasToken()) notice.show("The daemon did not accept the last token.");
  const form = element(
    "form",
    "panel token",
    element("h1", "", "This daemon needs its token"),
    element(
      "p",
      "",
      "It was given as --token or DRENCH_TOKEN, or else it is in the file drench-token, in the daemon's data folder.",
    ),
    notice.root,
    element("label", "", "Token", input),
    element("button", "primary", "Continue"),
  );
  form.onsubmit = (event) => {
    event.preventDefault();
    keepToken(input.value.trim());
    retry();
  };
  body.replaceChildren(topBar(undefined), form);
  input.focus();
}

/** No token would help here, so the page gives the daemon's own words, which say what would. */
export function showForbidden(body: HTMLElement, refusal: Error, retry: () => void): void {
  const cause = withAttributes(element("p", "", refusal.message), { role: "alert" });
  const heading = element("h1", "", "This daemon refuses access");
  body.replaceChildren(
    topBar(undefined),
    element("main", "panel token", heading, cause, button("", retry, "Try again")),
  );
}
