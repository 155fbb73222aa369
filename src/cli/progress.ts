import type { Progress } from "../core/monitor.js";
import { ERRORS, terminalOf } from "./terminal.js";

/** A quick fit shows no bar. */
const QUIET_MILLISECONDS = 300;

/** Runs some work with a bar on standard error, if that is a terminal. */
export async function withProgress<T>(work: (onProgress?: (progress: Progress) => void) => Promise<T>): Promise<T> {
  if (!terminalOf(ERRORS)) return work();
  const { SingleBar } = (await import("cli-progress")).default;
  // With `linewrap` the bar changes no terminal mode, so an interrupt leaves nothing to restore.
  const bar = new SingleBar({
    format: "{bar} {percentage}% {stage}",
    barsize: 30,
    clearOnComplete: true,
    linewrap: true,
  });
  const start = performance.now();
  let shown = { stage: "", fraction: 0 };
  try {
    return await work(({ stage, fraction: estimate }) => {
      // The estimate may fall, but a bar should not.
      const fraction = stage === shown.stage ? Math.max(estimate, shown.fraction) : estimate;
      shown = { stage, fraction };
      if (bar.isActive) bar.update(fraction, { stage });
      else if (performance.now() - start > QUIET_MILLISECONDS) bar.start(1, fraction, { stage });
    });
  } finally {
    bar.stop();
  }
}
