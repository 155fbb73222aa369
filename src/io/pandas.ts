// The description of a data frame that pandas stores in an Arrow or Parquet file.
import * as v from "valibot";
import type { LevelKind } from "./typed-column.js";

/** What matters here of a data frame's description. */
export interface PandasFrame {
  /** The columns that hold its index. */
  indexColumns: ReadonlySet<unknown>;
  /** Its categorical columns, by name. */
  categoricals: ReadonlyMap<string, LevelKind>;
}

const description = v.pipe(
  v.string(),
  v.parseJson(),
  v.object({
    index_columns: v.array(v.unknown()),
    columns: v.array(
      v.object({
        name: v.optional(v.unknown()),
        field_name: v.optional(v.unknown()),
        pandas_type: v.optional(v.unknown()),
        metadata: v.nullish(v.object({ ordered: v.optional(v.unknown()) })),
      }),
    ),
  }),
);

/** Reads the file's metadata under the key `pandas`. A file from another program has no index and no categoricals. */
export function readPandasFrame(json: string | undefined): PandasFrame {
  const parsed = v.safeParse(description, json);
  const { index_columns = [], columns = [] } = parsed.success ? parsed.output : {};
  const categoricals = new Map<string, LevelKind>();
  for (const { name, field_name, pandas_type, metadata } of columns) {
    if (pandas_type !== "categorical") continue;
    categoricals.set(String(field_name ?? name), metadata?.ordered ? "ordered" : "unordered");
  }
  return { indexColumns: new Set(index_columns), categoricals };
}

/**
 * A file's columns as pandas shows them. It stores the index last, where it would be taken for the outcome. A named index
 * therefore moves to the front, and an unnamed one is left out.
 */
export function withIndexFirst<T extends { name: string }>(columns: readonly T[], { indexColumns }: PandasFrame): T[] {
  const named = columns.filter(({ name }) => !/^__index_level_\d+__$/.test(name));
  return [
    ...named.filter(({ name }) => indexColumns.has(name)),
    ...named.filter(({ name }) => !indexColumns.has(name)),
  ];
}
