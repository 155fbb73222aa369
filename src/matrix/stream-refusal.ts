import { FastlogitError } from "../core/error.js";

/** The refusal of a job that a pass over batches cannot do. A caller that can load all rows knows it by its class. */
export class StreamRefusal extends FastlogitError {
  /** What was asked for, as the subject of a sentence. */
  readonly job: string;
  /** What to do without it, as a sentence without its full stop. */
  readonly remedy: string;

  constructor(job: string, remedy: string) {
    super(
      "limit",
      `${job} needs all rows at once, which this source cannot give. ${remedy}, or pass the data in memory.`,
    );
    this.job = job;
    this.remedy = remedy;
  }
}

/** The remedy that only a program can follow, since the command line has no learner. */
export const USE_LEARNER = "Use createLearner";

/** Refuses a job that a pass over batches cannot do. */
export function refuseStream(job = "This", remedy = "Leave it out"): never {
  throw new StreamRefusal(job, remedy);
}
