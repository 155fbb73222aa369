import { relative } from "node:path";
import { attempt } from "./attempt.js";
import { publish } from "./publish/publish.js";
import { endLastingDrivers } from "./race/driver.js";
import { hardware, printRow, type Row } from "./report.js";
import { type Results, saveResults } from "./results.js";
import { parseSettings, type Settings } from "./settings.js";
import { selectSuites } from "./suites/index.js";

async function run(settings: Settings): Promise<void> {
  const suites = selectSuites(settings.names);
  const results: Results = { date: new Date().toISOString(), hardware: hardware(), settings, parts: [] };
  console.log(
    `${results.hardware}. Seed ${settings.seed}, scale ${settings.scale}, threads: ${settings.threads ?? "all"}.`,
  );

  let previous: Row | undefined;
  let path = "";
  for (const [name, suite] of suites) {
    const start = performance.now();
    const rows: Row[] = [];
    await attempt(name, async () => {
      for await (const row of suite(settings)) {
        printRow(row, previous);
        rows.push(row);
        previous = row;
      }
    });
    results.parts.push({ name, seconds: (performance.now() - start) / 1000, rows });
    // After each part, so that an interrupted run keeps what it has measured.
    path = saveResults(results);
  }
  await endLastingDrivers();

  const total = results.parts.reduce((sum, { seconds }) => sum + seconds, 0);
  const each = results.parts.map(({ name, seconds }) => `${name} ${seconds.toFixed(0)}`);
  console.log(`\nIt took ${total.toFixed(0)} s: ${each.join(", ")}.`);
  console.log(`The figures are in ${relative(process.cwd(), path)}.`);
}

await attempt("bench", async () => {
  const settings = parseSettings(process.argv.slice(2));
  await (settings.names.join() === "publish" ? publish(settings) : run(settings));
});
