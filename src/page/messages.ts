// How the page asks its worker for a job, and hears back.

import type { Progress } from "fastlogit";
import type { Notice } from "./protocol.js";
import type { Jobs } from "./worker/jobs.js";

/** Asks for one job. */
export interface Request {
  id: number;
  job: keyof Jobs;
  input: unknown;
}

/** Why a job failed. A workbook's refusal lists the sheets to choose from. */
export interface Refusal extends Notice {
  sheets?: readonly string[];
}

/** Any number of progress reports, and then a result or a refusal. */
export type Reply = { id: number } & ({ progress: Progress } | { result: unknown } | { refusal: Refusal });
