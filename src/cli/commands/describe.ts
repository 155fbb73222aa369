import { readOptions } from "../../io/options.js";
import { describe, descriptionReport } from "../../present/describe/describe.js";
import { describeOptions } from "../../present/describe/options.js";
import { FORMATS } from "../../present/report/formats.js";
import { reportExhibit } from "../exhibits.js";
import { type Flags, pick } from "../flags.js";
import { parseData } from "../input.js";
import { printNotes, UsageError } from "../messages.js";
import { openInput } from "../opening.js";
import { checkOutputs, print, printJson, writeWhole } from "../output.js";

/** `fastlogit describe`. */
export async function runDescribe(file: string, flags: Flags): Promise<void> {
  const reports = reportExhibit(flags.report as string | undefined);
  checkOutputs(reports, [file]);
  const reading = pick(readOptions, flags);
  const data = await parseData(await openInput(file, reading, false), reading);
  if (!("names" in data)) throw new UsageError("A LIBSVM file has no named columns to describe.");
  const { text, markdown, html, docx, ...descriptives } = describe(data, pick(describeOptions, flags));
  for (const { kind, path } of reports) await writeWhole(path, [await FORMATS[kind](descriptionReport(descriptives))]);
  if (flags.json) printJson(descriptives);
  else print([`${text}\n`]);
  printNotes(data.notes ?? []);
}
