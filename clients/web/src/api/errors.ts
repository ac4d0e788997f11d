import type { Finding } from "./types";

/** RFC 9457, with the daemon's additions. */
export interface Problem {
  detail?: string;
  errors?: Finding[];
  line?: number;
  column?: number;
}

/** The daemon answered, and said no. The message is its own. */
export class Refusal extends Error {
  constructor(
    readonly status: number,
    readonly problem: Problem,
  ) {
    super(sentence(causeOf(problem) ?? `the daemon answered with status ${status}`));
  }
}

export class Unreachable extends Error {
  constructor() {
    super("The daemon does not answer. Check that it is still running.");
  }
}

function causeOf({ detail, errors = [] }: Problem): string | undefined {
  const [first] = errors;
  return first ? `${detail}: ${first.pointer} ${first.detail}` : detail;
}

function sentence(words: string): string {
  return words.charAt(0).toUpperCase() + words.slice(1) + (/[.?]$/.test(words) ? "" : ".");
}

export function messageOf(problem: unknown): string {
  return problem instanceof Error ? problem.message : String(problem);
}

/** The page itself gave the work up, so there is nothing to tell. */
export function isAbort(error: unknown): boolean {
  return error instanceof DOMException && error.name === "AbortError";
}

export function isRefusal(error: unknown, status: number): error is Refusal {
  return error instanceof Refusal && error.status === status;
}
