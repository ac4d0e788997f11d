import { isRefusal, Unreachable } from "./errors";

const FIRST_WAIT_MILLISECONDS = 250;
const LONGEST_WAIT_MILLISECONDS = 3000;
const POLL_MILLISECONDS = 1000;

/** Rejects once the signal aborts. */
export function sleep(milliseconds: number, signal: AbortSignal): Promise<void> {
  return new Promise((resolve, reject) => {
    signal.throwIfAborted();
    const giveUp = (): void => {
      clearTimeout(timer);
      reject(signal.reason);
    };
    const timer = setTimeout(() => {
      signal.removeEventListener("abort", giveUp);
      resolve();
    }, milliseconds);
    signal.addEventListener("abort", giveUp, { once: true });
  });
}

/** Hears why a task is being tried again, and then null once it is over. */
export type Trouble = (cause: Error | null) => void;

/** Tries a task for as long as the daemon is away or busy. It must be safe to repeat. */
export async function persist<T>(task: () => Promise<T>, trouble: Trouble, signal: AbortSignal): Promise<T> {
  let troubled = false;
  try {
    for (let wait = FIRST_WAIT_MILLISECONDS; ; wait = Math.min(2 * wait, LONGEST_WAIT_MILLISECONDS)) {
      try {
        return await task();
      } catch (error) {
        signal.throwIfAborted();
        if (!(error instanceof Unreachable || isRefusal(error, 503))) throw error;
        troubled = true;
        trouble(error);
      }
      await sleep(wait, signal);
    }
  } finally {
    if (troubled) trouble(null);
  }
}

/** Repeats a task until the signal aborts, or the daemon refuses it. Either rejects. */
export async function poll(task: () => Promise<void>, trouble: Trouble, signal: AbortSignal): Promise<never> {
  for (;;) {
    await persist(task, trouble, signal);
    await sleep(POLL_MILLISECONDS, signal);
  }
}
