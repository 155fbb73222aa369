// The runtimes and bundlers weigh over a gigabyte, so they live in a cache and not among the devDependencies.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, mkdirSync, writeFileSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, dirname, join } from "node:path";

const PACKAGES = {
  deno: ["deno@2.9.6"],
  bun: ["bun@1.5.0"],
  vite: ["vite@8.4.6"],
  next: ["next@16.5.3", "react@19.3.1", "react-dom@19.3.1"],
  wrangler: ["wrangler@4.173.1"],
};

/** A runtime or bundler that comes from npm. */
export type Tool = keyof typeof PACKAGES;

/** No tool reports its use, looks for updates or prints in colour. */
const QUIET = {
  DO_NOT_TRACK: "1",
  NO_COLOR: "1",
  DENO_NO_UPDATE_CHECK: "1",
  NEXT_TELEMETRY_DISABLED: "1",
  NEXT_IGNORE_INCORRECT_LOCKFILE: "1",
  WRANGLER_SEND_METRICS: "false",
  WRANGLER_SEND_ERROR_REPORTS: "false",
  WRANGLER_HIDE_BANNER: "true",
  WRANGLER_NO_SKILLS_UPDATE_PROMPTS: "true",
  CLOUDFLARE_CF_FETCH_ENABLED: "false",
  npm_config_update_notifier: "false",
};

const cache = join(process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache"), "fastlogit-runtimes");

/** The path of a Node that Wrangler accepts: this one if it is version 24 or later, or else one from conda-forge. */
export function recentNode(): string {
  if (Number.parseInt(process.versions.node, 10) >= 24) return process.execPath;
  const prefix = join(cache, "node-24");
  const node = join(prefix, "bin/node");
  if (existsSync(node)) return node;
  const { status } = spawnSync("micromamba", ["create", "-y", "-q", "-p", prefix, "-c", "conda-forge", "nodejs=24"]);
  if (status !== 0) throw new Error("This check needs Node 24 or later. Run it there, or put micromamba on PATH.");
  return node;
}

/** The environment in which a project's commands run. A tool's projects lie within its folder. */
export function environment(project: string, tool?: Tool): NodeJS.ProcessEnv {
  const node = tool === "wrangler" ? recentNode() : process.execPath;
  const PATH = [join(project, "../node_modules/.bin"), dirname(node), process.env.PATH].join(delimiter);
  return { ...process.env, ...QUIET, PATH };
}

/** The folder in which a tool is installed. Only the first call for a version installs it. */
export function installTool(tool: Tool): string {
  const folder = join(cache, PACKAGES[tool].join("+").replaceAll("@", "-"));
  const finished = join(folder, "installed");
  if (existsSync(finished)) return folder;
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), '{ "private": true }');
  const settings = { cwd: folder, env: { ...process.env, ...QUIET }, stdio: "pipe" } as const;
  execFileSync("npm", ["install", "--no-audit", "--no-fund", ...PACKAGES[tool]], settings);
  writeFileSync(finished, "");
  return folder;
}
