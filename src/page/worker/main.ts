import { FastlogitError, type Progress } from "fastlogit";
import { SheetError } from "fastlogit/io";
import type { Refusal, Reply, Request } from "../messages.js";
import { jobs } from "./jobs.js";

/** Milliseconds between two reports of progress. A solver may make thousands in a second. */
const REPORT_SPACING = 50;

const send = (reply: Reply): void => self.postMessage(reply);

function refusalOf(error: unknown): Refusal {
  if (!(error instanceof FastlogitError))
    return { problem: [error instanceof Error ? error.message : String(error)], remedies: [] };
  const { code, problem, remedies } = error;
  return { code, problem, remedies, ...(error instanceof SheetError && { sheets: error.sheets }) };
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
    send({ id, refusal: refusalOf(error) });
  }
};
