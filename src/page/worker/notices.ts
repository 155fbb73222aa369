import type { Warning } from "fastlogit";
import type { Notice } from "../protocol.js";

/** Some warnings as the page shows them, each once. */
export function noticesOf(warnings: readonly Warning[] = []): Notice[] {
  const distinct = new Map(warnings.map((warning) => [warning.message, warning]));
  return Array.from(distinct.values(), ({ code, message, problem = [message], remedies = [] }) => ({
    code,
    problem,
    remedies,
  }));
}
