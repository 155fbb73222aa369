import { rmSync } from "node:fs";
import { join } from "node:path";
import { ISOLATION, reportOfPage, withFiles } from "../package/browser.js";
import { checkBrowser } from "./browser-check.js";
import { checkCommand } from "./command.js";
import { checkBrowserExample, checkEdgeExample, wranglerDev } from "./examples.js";
import type { Project } from "./project.js";
import { recentNode, type Tool } from "./tools.js";

/** One way to use the package. */
export interface Check {
  tool?: Tool;
  /** A folder of files that the project needs. */
  files?: string;
  /** Gives the report of `fits.js` from each place where it ran. An example checks itself, and gives none. */
  run(project: Project): Promise<Record<string, string>>;
}

const PROJECTS = "test/runtimes/projects";

async function textAt(address: string): Promise<string> {
  const response = await fetch(address);
  if (!response.ok) throw new Error(`${address} answered ${response.status}: ${await response.text()}`);
  return response.text();
}

/** Only an isolated page can have threads, so the two kinds run different code. */
async function inBothPages(folder: string): Promise<Record<string, string>> {
  return {
    page: await withFiles(folder, {}, reportOfPage),
    "isolated page": await withFiles(folder, ISOLATION, reportOfPage),
  };
}

function nextCheck(bundler: "turbopack" | "webpack"): Check {
  return {
    tool: "next",
    files: `${PROJECTS}/next`,
    async run(project) {
      // With webpack, this version of Next.js cannot build even an empty edge route in app/, so pages/ has one too.
      if (bundler === "webpack") rmSync(join(project.folder, "app/edge"), { recursive: true });
      const edge = bundler === "webpack" ? "api/edge" : "edge";
      await project.run("next", "build", `--${bundler}`);
      return project.serve(
        (port) => `next start --hostname 127.0.0.1 --port ${port}`,
        async (origin) => ({
          client: await reportOfPage(origin),
          server: await textAt(`${origin}/server`),
          "edge route": await textAt(`${origin}/${edge}`),
        }),
      );
    },
  };
}

function commandCheck(tool: Tool | undefined, start: () => [runtime: string, ...flags: string[]]): Check {
  return { tool, run: (project) => checkCommand(project, ...start()).then(() => ({})) };
}

/** Every check, by the name that chooses it. */
export const checks: Record<string, Check> = {
  node: { run: async (project) => ({ import: await project.run(process.execPath, "print.js") }) },
  require: {
    files: `${PROJECTS}/commonjs`,
    run: async (project) => ({ "recent Node": await project.run(recentNode(), "print.cjs") }),
  },
  deno: {
    tool: "deno",
    run: async (project) => ({ "no permissions": await project.run("deno", "run", "--no-prompt", "print.js") }),
  },
  bun: { tool: "bun", run: async (project) => ({ import: await project.run("bun", "--no-install", "print.js") }) },
  command: commandCheck(undefined, () => [recentNode()]),
  "deno-command": commandCheck("deno", () => ["deno", "run", "--no-prompt", "-R", "-W", "-E", "-S"]),
  "bun-command": commandCheck("bun", () => ["bun", "--no-install"]),
  script: { files: "test/package/project", run: (project) => inBothPages(project.folder) },
  firefox: { files: `${PROJECTS}/browsers`, run: (project) => checkBrowser("firefox", project) },
  webkit: { files: `${PROJECTS}/browsers`, run: (project) => checkBrowser("webkit", project) },
  vite: {
    tool: "vite",
    files: `${PROJECTS}/vite`,
    async run(project) {
      await project.run("vite", "build");
      return inBothPages(join(project.folder, "dist"));
    },
  },
  next: nextCheck("turbopack"),
  "next-webpack": nextCheck("webpack"),
  wrangler: {
    tool: "wrangler",
    files: `${PROJECTS}/wrangler`,
    async run(project) {
      await project.run("wrangler", "deploy", "--dry-run");
      // Under this flag workerd has a `process`, and could pass for Node.
      const withNodeModules = (port: number) =>
        `${wranglerDev(port)} --compatibility-date 2026-06-01 --compatibility-flags nodejs_compat`;
      return {
        workerd: await project.serve(wranglerDev, textAt),
        nodejs_compat: await project.serve(withNodeModules, textAt),
      };
    },
  },
  "browser-example": { run: checkBrowserExample },
  "edge-example": { tool: "wrangler", run: checkEdgeExample },
};
