// Runs the packed package in each runtime and bundler, and compares the results with Node's: main.ts [NAME...]
import { createHash } from "node:crypto";
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pack } from "../package/install.js";
import { checks } from "./checks.js";
import { Project } from "./project.js";

const chosen = process.argv.length > 2 ? process.argv.slice(2) : Object.keys(checks);
const unknown = chosen.find((name) => !Object.hasOwn(checks, name));
if (unknown) {
  console.error(`There is no check named ${unknown}. Choose from: ${Object.keys(checks).join(", ")}.`);
  process.exit(2);
}

const folder = mkdtempSync(join(tmpdir(), "fastlogit-"));
const tarball = pack(folder);
let fromNode: string | undefined;

function fail(name: string, reason: string): void {
  console.log(`FAIL ${name}: ${reason}`);
  process.exitCode = 1;
}

function compare(name: string, report: string): void {
  fromNode ??= report;
  if (report === fromNode) {
    console.log(`ok   ${name}: ${createHash("sha256").update(report).digest("hex").slice(0, 12)}`);
    return;
  }
  const [got, wanted] = [report, fromNode].map((text) => {
    const { fits, ...rest } = JSON.parse(text);
    return { ...fits, ...rest };
  });
  const differing = Object.keys(wanted).filter((key) => JSON.stringify(got[key]) !== JSON.stringify(wanted[key]));
  fail(name, `differs from Node in ${differing.join(", ")}`);
}

for (const name of new Set(["node", ...chosen])) {
  const { tool, files, run } = checks[name];
  let project: Project | undefined;
  try {
    project = new Project(tarball, tool);
    if (files) project.add(files);
    const reports = Object.entries(await run(project));
    for (const [place, report] of reports) compare(`${name}, ${place}`, report.trim());
    if (reports.length === 0) console.log(`ok   ${name}`);
    project.remove();
  } catch (error) {
    fail(name, `${error.message}\n${error.stdout ?? ""}${project ? `The project is kept in ${project.folder}` : ""}`);
    if (fromNode === undefined) break;
  }
}
rmSync(folder, { recursive: true });
