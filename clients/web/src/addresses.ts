/** The dashboard's pages, as the part of the URL from the #. */

export interface Address {
  steps: string[];
  query: URLSearchParams;
}

export function parseAddress(hash: string): Address {
  const [, path = "", query] = /^#?([^?]*)(?:\?(.*))?$/.exec(hash) ?? [];
  return { steps: path.split("/").filter(Boolean), query: new URLSearchParams(query) };
}

export function sessionAddress(id: string): string {
  return `#/sessions/${id}`;
}

export function jobAddress(id: string): string {
  return `#/jobs/${id}`;
}

export function editorAddress(origin: "scene" | "session" | "new", name: string): string {
  return `#/edit?${new URLSearchParams({ [origin]: name })}`;
}

export function openSession({ id }: { id: string }): void {
  location.hash = sessionAddress(id);
}
