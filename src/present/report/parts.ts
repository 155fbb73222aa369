// A report in no particular format. All its text is the user's, unescaped.

import { diagnosticOf, type Warning } from "../../core/warning.js";
import { type Vocabulary, wordDiagnostic } from "../../core/wording.js";
import type { Section } from "../tables/section.js";

/** Some plots under a heading, with what must be said of them all. */
export interface Gallery {
  title: string;
  notes: string[];
  pictures: string[];
  /** The first picture again, laid out for a narrow screen. */
  narrow?: string;
}

/** One part of a report. */
export type Part =
  /** Tables as the command prints them; or, as `paper`, as a journal sets them. */
  | { kind: "tables" | "paper"; heading?: string | undefined; sections: Section[] }
  /** Paragraphs, and then a list. */
  | { kind: "prose" | "warnings"; heading: string; paragraphs: string[]; items: string[] }
  /** Drawn only for a format that has pictures. */
  | { kind: "plots"; galleries(): Gallery[] };

/** A title, and the parts in order. */
export interface Report {
  title: string;
  parts: Part[];
}

/** A part of tables, unless there are none. */
export function tablesPart(kind: "tables" | "paper", heading: string | undefined, sections: Section[]): Part[] {
  return sections.length > 0 ? [{ kind, heading, sections }] : [];
}

/** The part of the warnings, unless there are none. */
export function warningsPart(warnings: readonly Warning[], vocabulary: Vocabulary | undefined): Part[] {
  const items = warnings.map((warning) => wordDiagnostic(diagnosticOf(warning), vocabulary));
  return items.length > 0 ? [{ kind: "warnings", heading: "Warnings", paragraphs: [], items }] : [];
}
