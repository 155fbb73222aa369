// Makes dist/fastlogit.html from src/page/ and the built library, which the page imports as any user would.
import { createHash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { build, type Plugin } from "esbuild";

const PAGE = "dist/fastlogit.html";

const read = (path: string): string => readFileSync(path, "utf8");

/** One classic script or style sheet. Browsers refuse a module worker on a page that was opened from a file. */
async function bundle(entry: string, plugins: Plugin[] = []): Promise<string> {
  const { outputFiles } = await build({
    entryPoints: [entry],
    bundle: true,
    format: "iife",
    target: "es2022",
    charset: "utf8",
    minifyWhitespace: true,
    write: false,
    // The library's chunks import each other for their order alone. esbuild is silent on that only in node_modules.
    logOverride: { "ignored-bare-import": "silent" },
    plugins,
  });
  return outputFiles[0].text;
}

/** The modules of src/page/assets.d.ts. */
const assets: Plugin = {
  name: "assets",
  setup(plugin) {
    plugin.onResolve({ filter: /^(page|example):/ }, ({ path }) => ({ path, namespace: "assets" }));
    plugin.onLoad({ filter: /./, namespace: "assets" }, async ({ path }) => ({
      contents: path === "page:worker" ? await bundle("src/page/worker/main.ts") : read(path.replace(":", "s/")),
      loader: "text",
    }));
  },
};

/** No address of any network is allowed, and no script but this one. The worker and the report's frame inherit it. */
function policyFor(script: string): string {
  return [
    "default-src 'none'",
    `script-src 'sha256-${createHash("sha256").update(script).digest("base64")}' 'wasm-unsafe-eval'`,
    "worker-src blob:",
    "style-src 'unsafe-inline'",
    "img-src data:",
    "base-uri 'none'",
    "form-action 'none'",
  ].join("; ");
}

/** Writes the page. The library's bundles and notices must be in dist/ already. */
export async function writePage(): Promise<void> {
  // esbuild escapes "</script", but an opening comment can also keep a script element from ending.
  const script = (await bundle("src/page/main.ts", [assets])).replaceAll("<!--", "\\x3c!--");
  const licences = `${read("LICENSE")}\n${read("dist/THIRD-PARTY-NOTICES.txt")}`;
  const parts: Record<string, string> = {
    policy: `<meta http-equiv="Content-Security-Policy" content="${policyFor(script)}">`,
    style: `<style>${await bundle("src/page/style.css")}</style>`,
    analysis: read("src/page/analysis/panel.html"),
    ascent: read("src/page/ascent/panel.html"),
    licences: licences.replaceAll("&", "&amp;").replaceAll("<", "&lt;"),
    script: `<script>${script}</script>`,
  };
  const page = read("src/page/index.html").replace(/<!-- (\w+) -->/g, (_, name) => parts[name]);
  writeFileSync(PAGE, page);
}
