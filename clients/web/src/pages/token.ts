import { hasToken, keepToken } from "../api/credentials";
import { element } from "../dom";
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
    element("p", "", "It was given as --token or DRENCH_TOKEN, or else the daemon printed it when it started."),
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
