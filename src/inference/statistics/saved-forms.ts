// The schemas that statistics share.
import * as v from "valibot";

/** Numbers that a summary may or may not have, by their keys. */
export function optionalNumbers(...keys: string[]): v.ObjectEntries {
  return v.entriesFromList(keys, v.optional(v.number()));
}

/** A `Test`, with any further keys. */
export function testSchema(more: v.ObjectEntries = {}): v.GenericSchema {
  return v.object({
    statistic: v.number(),
    df: v.number(),
    p: v.number(),
    ...optionalNumbers("dfResidual", "logLik"),
    ...more,
  });
}

/** A `TermTest`. */
export const termTestSchema = testSchema({ term: v.string() });

/** A list of those. */
export const termTestsSchema = v.array(termTestSchema);
