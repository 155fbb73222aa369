// Real databases, compiled to WebAssembly.
import { PGlite } from "@electric-sql/pglite";
import initSqlJs from "sql.js";

const quoted = (name) => `"${name.replaceAll('"', '""')}"`;

/** Each has `load(table, types, rows)`, which makes a table with the key `row`, and `select(sql)`, which gives rows of values. */
export async function openDatabases() {
  const postgres = await PGlite.create();
  // A date must not depend on the session's zone.
  await postgres.exec("SET TIME ZONE 'America/Lima'");
  const sqlite = new (await initSqlJs({ useOldExtensionFunctions: false })).Database();
  const runners = {
    postgres: async (sql, values = []) => (await postgres.query(sql, values, { rowMode: "array" })).rows,
    sqlite: async (sql, values = []) =>
      sqlite.exec(sql.replace(/\$(\d+)(?=[,)])/g, values.length ? "?$1" : "$&"), values)[0]?.values ?? [],
  };
  const databases = Object.entries(runners).map(([dialect, select]) => ({
    dialect,
    select,
    async load(table, types, rows) {
      const names = Object.keys(types);
      await select(`DROP TABLE IF EXISTS ${quoted(table)}`);
      await select(
        `CREATE TABLE ${quoted(table)} ("row" integer, ${names.map((name) => `${quoted(name)} ${types[name]}`)})`,
      );
      for (const [index, row] of rows.entries()) {
        const values = [index, ...names.map((name) => row[name] ?? null)];
        await select(`INSERT INTO ${quoted(table)} VALUES (${values.map((_, k) => `$${k + 1}`)})`, values);
      }
    },
  }));
  return { databases, close: () => postgres.close() };
}
