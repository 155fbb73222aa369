// The entry `fastlogit/export`: a model in another language. It needs no WebAssembly.
export type { DialectName } from "./sql/dialects.js";
export { type SqlOptions, type SqlQueryOptions, toSql, toSqlQuery } from "./sql/to-sql.js";
