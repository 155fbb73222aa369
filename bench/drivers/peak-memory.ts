import { readFileSync } from "node:fs";

/** The most memory that this process has held. On Linux `maxRSS` starts at the parent's peak, so it will not do. */
export function peakBytes(): number {
  if (process.platform !== "linux") return 1024 * process.resourceUsage().maxRSS;
  return 1024 * Number(/VmHWM:\s*(\d+)/.exec(readFileSync("/proc/self/status", "utf8"))?.[1]);
}
