import { expect, it, onTestFinished, vi } from "vitest";
import { Progress } from "../../src/cli/progress.js";

it("tells how far long work is where there is no terminal, and nothing of short work", () => {
  vi.useFakeTimers();
  const write = vi.spyOn(process.stderr, "write").mockReturnValue(true);
  onTestFinished(() => {
    write.mockRestore();
    vi.useRealTimers();
  });
  const progress = new Progress("kuzu");
  progress.step(1200, 28_000, "timed IC5");
  vi.advanceTimersByTime(29_000);
  expect(write).not.toHaveBeenCalled();
  vi.advanceTimersByTime(1000);
  progress.status("recording");
  vi.advanceTimersByTime(30_000);
  progress.stop();
  vi.advanceTimersByTime(60_000);
  expect(write.mock.calls.flat()).toEqual([
    "  kuzu: 1,200 of 28,000, timed IC5, after 30 s\n",
    "  kuzu: recording, after 60 s\n",
  ]);
});
