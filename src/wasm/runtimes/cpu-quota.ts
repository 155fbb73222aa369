import { once } from "../../core/once.js";

/** The whole cores in a control group's quota, given as its microseconds and its period's. */
export function coresInQuota(text: string): number {
  const [quota, period] = text.trim().split(/\s+/).map(Number);
  return quota > 0 && period > 0 ? Math.max(1, Math.floor(quota / period)) : Infinity;
}

/** The cores that a container may use. Node 20 counts all of its host's, and Deno would prompt for the files. */
export const cpuQuota = once((): number => {
  const fs = "Deno" in globalThis ? undefined : globalThis.process?.getBuiltinModule?.("node:fs");
  const read = (name: string): string => {
    try {
      return fs?.readFileSync(`/sys/fs/cgroup/${name}`, "utf8") ?? "";
    } catch {
      // The system has no such file, or the process may not read it.
      return "";
    }
  };
  return coresInQuota(read("cpu.max") || `${read("cpu/cpu.cfs_quota_us")} ${read("cpu/cpu.cfs_period_us")}`);
});
