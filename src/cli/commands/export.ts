import type { Declaration } from "../../core/options.js";
import { text } from "../../core/schema.js";
import { type SqlQueryOptions, sqlQueryOptions, toSqlQuery } from "../../sql/to-sql.js";
import { type Flags, pick } from "../flags.js";
import { checkInputs, readModel } from "../input.js";
import { pathSchema } from "../options.js";
import { checkOutputs, print, writeWhole } from "../output.js";

/** The flags of `export`. */
export const exportFlags = {
  dialect: sqlQueryOptions.dialect,
  table: { schema: text, help: "The table or view of the rows to score. Default: data." },
  schema: { schema: text, help: "The schema that holds the table." },
  keep: sqlQueryOptions.keep,
  output: { schema: pathSchema, takes: "a path", help: "Write the SQL to this file. Default: standard output." },
} satisfies Record<string, Declaration>;

/** `fastlogit export`. */
export async function runExport(modelFile: string, flags: Flags): Promise<void> {
  const { output = "-", table = "data", schema, ...options } = pick(exportFlags, flags);
  checkInputs([modelFile]);
  if (output !== "-") checkOutputs([{ flag: "--output", path: output }], [modelFile]);
  const query = toSqlQuery(readModel(modelFile), {
    ...options,
    table: schema ? [schema, table] : table,
  } as SqlQueryOptions);
  if (output === "-") print([`${query};\n`]);
  else await writeWhole(output, [`${query};\n`]);
}
