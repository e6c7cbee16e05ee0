/**
 * Runs the start of a system, and has `stop` end what it began if it fails or is aborted.
 * @param interrupt makes a start that is under way fail soon
 */
export async function abortableStart<T>(
  signal: AbortSignal,
  start: () => Promise<T>,
  stop: () => Promise<unknown>,
  interrupt = stop,
): Promise<T> {
  // A failure to stop is reported by the `stop` below.
  const abort = (): void => void interrupt().catch(() => {});
  signal.addEventListener("abort", abort);
  try {
    signal.throwIfAborted();
    const started = await start();
    signal.throwIfAborted();
    return started;
  } catch (error) {
    await stop();
    signal.throwIfAborted();
    throw error;
  } finally {
    signal.removeEventListener("abort", abort);
  }
}
