import { parseArgs } from "node:util";

/** What the command line asks for. */
export interface Settings {
  names: string[];
  seed: number;
  /** Multiplies the rows of generated data. */
  scale: number;
  /** fastlogit's `threads`. The peers always have all cores. */
  threads?: number;
  /** A time is the best of so many measurements. */
  runs: number;
  /** A folder for CPU profiles of fastlogit's processes. */
  profile?: string;
  /** Beginnings of the names of the peers to run. Without it, all of them run. */
  peers?: string[];
}

/** Reads the flags of bench/README.md, and refuses any other. */
export function parseSettings(args: string[]): Settings {
  const { values, positionals } = parseArgs({
    args,
    allowPositionals: true,
    options: {
      seed: { type: "string", default: "1" },
      scale: { type: "string", default: "1" },
      threads: { type: "string" },
      runs: { type: "string", default: "3" },
      profile: { type: "string" },
      peers: { type: "string" },
      "no-peers": { type: "boolean" },
    },
  });
  return {
    names: positionals,
    seed: positive("seed", values.seed, "whole number"),
    scale: positive("scale", values.scale, "number"),
    threads: values.threads === undefined ? undefined : positive("threads", values.threads, "whole number"),
    runs: positive("runs", values.runs, "whole number"),
    profile: values.profile,
    peers: values["no-peers"] ? [] : values.peers?.split(","),
  };
}

function positive(flag: string, text: string, kind: "number" | "whole number"): number {
  const value = Number(text);
  const isOfKind = kind === "number" ? Number.isFinite : Number.isInteger;
  if (value > 0 && isOfKind(value)) return value;
  throw new Error(`--${flag} is "${text}"; use a ${kind} above zero.`);
}
