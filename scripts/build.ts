// Makes everything that `bin` and `exports` name. Run it from the package's folder, as `npm run build` does.
import { rmSync } from "node:fs";
import { writeBundles } from "./bundles.js";
import { bundleWorker, compileKernels } from "./kernels.js";
import { writeNotices } from "./notices.js";
import { writePage } from "./page.js";
import { runTool } from "./tool.js";

async function writeCode(): Promise<void> {
  await Promise.all([compileKernels(), bundleWorker()]);
  writeNotices(await writeBundles());
  await writePage();
}

rmSync("dist", { recursive: true, force: true });
await Promise.all([writeCode(), runTool("typescript", "tsc", "--project", "tsconfig.build.json")]);
