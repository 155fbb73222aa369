// The options `nominal` and `scale`, which give an ordinal model's terms their roles.

import { refuseOption } from "../../core/error.js";
import type { TableInput } from "../../core/table.js";
import { quote } from "../../core/wording.js";
import type { Role } from "../../results/summary.js";
import type { FrameOptions } from "../frame-options.js";
import { specifyFor } from "./binding.js";
import type { Specification } from "./expansion.js";

/** A formula's specification with the scale's variables and terms after its own, and the role of each term. */
export function specifyRoles(
  formula: string,
  data: TableInput,
  options: FrameOptions,
): ReturnType<typeof specifyFor> & { roles: Role[] } {
  const main = specifyFor(formula, data, options);
  const { sources, terms } = main;
  const roles = terms.map((): Role => "location");
  const nameOf = (term: number[], within: Specification): string =>
    term
      .map((place) => within.sources[place].name)
      .sort()
      .join(":");
  for (const role of ["nominal", "scale"] as const) {
    if (options[role] === undefined) continue;
    const own = specifyFor(formula, data, options, options[role]);
    if (own.offsets.length || !own.intercept || !own.terms.length)
      refuseOption(`Option ${role} takes one or more terms, without offset(), 0 + or - 1.`);
    for (const term of own.terms) {
      if (role === "nominal") {
        const name = nameOf(term, own);
        const place = terms.findIndex((other) => nameOf(other, main) === name);
        if (place < 0) refuseOption(`Option nominal names ${quote(name)}; add that term to the formula too.`);
        roles[place] = role;
        continue;
      }
      // A column that the formula makes a factor is one in the scale too.
      const places = term.map((k) => {
        const { name, kind } = own.sources[k];
        const place = sources.findIndex((source) => source.name === name && (kind === "plain" || kind === source.kind));
        return place < 0 ? sources.push(own.sources[k]) - 1 : place;
      });
      terms.push(places);
      roles.push(role);
    }
  }
  return { ...main, roles };
}
