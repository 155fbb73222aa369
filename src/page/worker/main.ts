import { type Diagnostic, FastlogitError, type Progress } from "fastlogit";
import { SheetError } from "fastlogit/io";
import type { Reply, Request } from "../messages.js";
import { jobs } from "./jobs.js";

/** Milliseconds between two reports of progress. A solver may make thousands in a second. */
const REPORT_SPACING = 50;

const send = (reply: Reply): void => self.postMessage(reply);

function diagnosticOf(error: unknown): Diagnostic {
  if (error instanceof FastlogitError) return { problem: error.problem, remedies: error.remedies };
  return { problem: [error instanceof Error ? error.message : String(error)], remedies: [] };
}

self.onmessage = async ({ data: { id, job, input } }: MessageEvent<Request>) => {
  let reported = { at: 0, stage: "" };
  function onProgress(progress: Progress): void {
    if (progress.stage === reported.stage && Date.now() - reported.at < REPORT_SPACING) return;
    reported = { at: Date.now(), stage: progress.stage };
    send({ id, progress });
  }
  try {
    send({ id, result: await jobs[job](input as never, onProgress) });
  } catch (error) {
    const sheets = error instanceof SheetError ? error.sheets : [];
    send({ id, refusal: diagnosticOf(error), sheets });
  }
};
