/** Gives a function that has `task` done after a delay, once for all the calls that come meanwhile. */
export function throttled(task: () => void, milliseconds: number, signal: AbortSignal): () => void {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    setTimeout(() => {
      isDue = false;
      if (!signal.aborted) task();
    }, milliseconds);
  };
}
