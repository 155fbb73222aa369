// The flags --report and --plot. What draws them is loaded only when one is given.
import { InvalidArgumentError } from "commander";
import type { FitOptions } from "../problem/options.js";
import { UsageError } from "./messages.js";

/** The plots that set predictions against outcomes. They are of the test rows, where there are any. */
export const CHECK_NAMES = ["roc", "precision-recall", "calibration", "decision", "residuals"] as const;

/** What `--plot` can draw. */
export const PLOT_NAMES = ["forest", "effect", "ratios", "boundary", ...CHECK_NAMES, "trace", "path", "cv"] as const;

/** The plots along one column, which may follow their name. */
export const ALONG_COLUMN = ["effect", "ratios"];

const REPORT_ENDINGS = { html: /\.html?$/i, docx: /\.docx$/i, markdown: /\.(md|markdown)$/i };

/** A file that a command is asked to write beside its tables. */
export interface Exhibit {
  flag: "--report" | "--plot";
  kind: keyof typeof REPORT_ENDINGS | (typeof PLOT_NAMES)[number];
  path: string;
  /** The column of `effect:COLUMN` or `ratios:COLUMN`. */
  predictor?: string | undefined;
}

/** The flags that change those files. */
export interface Presentation {
  title: string | undefined;
  crude: boolean | undefined;
  /** Values of columns as they were typed, for the plots along one. */
  at: Record<string, string>;
}

/** The forms of some plots' names, as the help lists them. */
export function plotForms(names: readonly string[]): string {
  return names.map((name) => (ALONG_COLUMN.includes(name) ? `${name}[:COLUMN]` : name)).join(", ");
}

/** Makes the reader of `--plot NAME=FILE.svg`, which adds a plot to the earlier ones. */
export function plotAdder(names: readonly Exhibit["kind"][]): (text: string, earlier?: Exhibit[]) => Exhibit[] {
  return (text, earlier = []) => {
    const [, name, predictor, path = ""] = /^([^:=]*)(?::([^=]+))?=(.*)$/s.exec(text) ?? [];
    const kind = names.find((known) => known === name);
    if (!kind || (predictor !== undefined && !ALONG_COLUMN.includes(kind))) {
      throw new InvalidArgumentError(`It takes NAME=FILE.svg, where NAME is one of ${plotForms(names)}.`);
    }
    if (!/\.svg$/i.test(path)) throw new InvalidArgumentError("A plot is SVG, so its file's name must end in .svg.");
    return [...earlier, { flag: "--plot", kind, path, predictor }];
  };
}

/** The report and the plots that some flags ask for. Refuses what no data could make possible. */
export function exhibitsOf(report: string | undefined, plots: Exhibit[] = [], options: FitOptions): Exhibit[] {
  const wants = (name: Exhibit["kind"]): boolean => plots.some(({ kind }) => kind === name);
  if (wants("cv") && options.l1 !== "auto" && options.l2 !== "auto") {
    throw new UsageError("--plot cv needs a penalty to cross-validate. Add --l2 auto or --l1 auto.");
  }
  if (wants("path") && (options.solver ?? "auto") !== "auto") {
    throw new UsageError("--plot path needs the default solver. Leave out --solver.");
  }
  return [...reportExhibit(report), ...plots];
}

/** The file of `--report`, if there is one, in the format that its name ends in. */
export function reportExhibit(path: string | undefined): (Exhibit & { kind: keyof typeof REPORT_ENDINGS })[] {
  if (path === undefined) return [];
  const kind = (["html", "docx", "markdown"] as const).find((format) => REPORT_ENDINGS[format].test(path));
  if (kind) return [{ flag: "--report", kind, path }];
  throw new UsageError("--report writes HTML, Word or Markdown, so its file's name must end in .html, .docx or .md.");
}
