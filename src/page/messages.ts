// How the page asks its worker for a job, and hears back.
import type { Diagnostic, ErrorCode, Progress, WarningCode } from "fastlogit";
import type { Jobs } from "./worker/jobs.js";

/** Asks for one job. */
export interface Request {
  id: number;
  job: keyof Jobs;
  input: unknown;
}

/** A refusal or a warning. The library's have a code. */
export interface Notice extends Diagnostic {
  code?: ErrorCode | WarningCode;
}

/** Why a job failed. A workbook's refusal lists the sheets to choose from. */
export interface Refusal extends Notice {
  sheets?: readonly string[];
}

/** Any number of progress reports, and then a result or a refusal. */
export type Reply = { id: number } & ({ progress: Progress } | { result: unknown } | { refusal: Refusal });
