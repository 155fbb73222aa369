import { copyFileSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { loadModel } from "../../src/index.js";
import { folder } from "../cli/run.js";
import { csv, drop, modelOfCommand, pageTest, shows } from "./browser.js";

pageTest("each method plays from the start to the weights that its command gives", async (page) => {
  copyFileSync("examples/points.txt", join(folder, "points.txt"));
  await page.focus("#analysis-tab");
  await page.keyboard.press("ArrowRight");
  await shows(page, "#now-place", /update [1-9]/);

  for (const [method, flags, end] of [
    ["Batch", "--solver gd --rate 0.001 --epochs 500 --init 1", "Epoch 500, update 500"],
    ["Stochastic", "--solver sgd --rate 0.01 --epochs 200 --init 1 --no-shuffle", "Epoch 200, update 20,000"],
    ["Improved stochastic", "--solver sgd --rate 0.0001 --decay 4 --epochs 150 --init 1", "Epoch 150, update 15,000"],
  ]) {
    await page.getByRole("radio", { name: method, exact: true }).check();
    await shows(page, "#ascent-command", flags);
    await page.press("#position", "Home");
    await shows(page, "#now-weights", "1.000, 1.000, 1.000");
    const atStart = await page.locator(".plots svg").evaluateAll((plots) => plots.map(({ innerHTML }) => innerHTML));
    await page.press("#position", "End");
    await shows(page, "#now-place", end);
    expect(await page.innerHTML("#plot-boundary > svg")).not.toBe(atStart[0]);
    expect(await page.innerHTML("#plot-trace > svg")).not.toBe(atStart[1]);

    const { intercepts, coefficients } = loadModel(await modelOfCommand(page, "#ascent-command"));
    const weights = [...intercepts, ...coefficients].map((weight) => weight.toFixed(3));
    expect(await page.textContent("#now-weights")).toBe(`Weights ${weights.join(", ")}`);
  }

  await page.press("#position", "ArrowLeft");
  await page.press("#play", "Enter");
  await shows(page, "#play", "Play");
  await shows(page, "#now-place", "update 15,000");
});

pageTest("a long run can be cancelled, and nothing moves by itself for those who ask for that", async (page) => {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.click("#ascent-tab");
  await shows(page, "#now-place", "update 0");
  expect(await page.textContent("#play")).toBe("Play");

  await page.fill("#epochs", "1000000000");
  await page.keyboard.press("Enter");
  await page.locator("#ascent-task progress[value]").waitFor();
  await page.getByRole("button", { name: "Cancel" }).click();
  await shows(page, "#ascent-task", "Cancelled.");

  await page.fill("#epochs", "3");
  await page.keyboard.press("Enter");
  await shows(page, "#ascent-command", "--epochs 3 ");
  await page.press("#position", "End");
  await shows(page, "#now-place", "update 3");
});

/** Opens the view, in which nothing then plays by itself. */
async function openView(page) {
  await page.emulateMedia({ reducedMotion: "reduce" });
  await page.click("#ascent-tab");
  await shows(page, "#ascent-command", "--rate 0.001 ");
}

async function runWith(page, fields) {
  for (const [name, value] of Object.entries(fields)) {
    await page.fill(`#${name}`, value);
    await page.keyboard.press("Enter");
    await shows(page, "#ascent-command", `--${name} ${value} `);
  }
}

/** The loss at the end of the run, and the best. */
async function lastLosses(page) {
  // An earlier run's last frame stays in view until the first of this one is drawn.
  await shows(page, "#now-place", "update 0");
  await page.press("#position", "End");
  await shows(page, "#now-place", `Epoch ${Number(await page.inputValue("#epochs")).toLocaleString("en")},`);
  return (await page.textContent("#now-loss")).match(/[\d.]+/g).map(Number);
}

async function openOwn(page, name, content) {
  await drop(page, name, content);
  await openView(page);
  await page.selectOption("#ascent-data", "own");
  await shows(page, "#ascent-command", name);
}

pageTest("each kind of rate gets its own diagnosis, and a button that mends it", async (page) => {
  await openView(page);
  await shows(page, "#ascent-command", "Download points.txt");
  await shows(page, "#ascent-notes", /sound length, and the run is still improving/);
  for (const [rate, cause] of [
    ["10", /overshoot/],
    ["0.1", /overshoot/],
    ["1e-7", /too slow/],
  ]) {
    await runWith(page, { rate });
    await shows(page, "#ascent-notes", cause);
    expect(await page.textContent("#ascent-notes")).not.toMatch(/solver|rate:|--/);
    await page.getByRole("button", { name: "Set “Rate” to “0.001”", exact: true }).click();
    await shows(page, "#ascent-notes", /still improving/);
  }
  for (const epochs of [5000, 50_000]) await page.getByRole("button", { name: `Set “Epochs” to “${epochs}”` }).click();
  await shows(page, "#ascent-notes", "reaches the maximum");
});

pageTest("a swing on every update stays in view in a long run", async (page) => {
  await openView(page);
  await runWith(page, { rate: "0.01", epochs: "2000" });
  await lastLosses(page);
  const losses = new Set();
  for (let frame = 0; frame < 6; frame++) {
    const place = await page.textContent("#now-place");
    await page.press("#position", "ArrowLeft");
    await page.locator("#now-place").filter({ hasNotText: place }).waitFor();
    losses.add(Number((await page.textContent("#now-loss")).match(/[\d.]+/)[0]));
  }
  expect(Math.max(...losses) - Math.min(...losses)).toBeGreaterThan(0.02);
});

pageTest("a file gets a rate that suits it, the best boundary, and the offer to standardise", async (page) => {
  await openOwn(page, "breast-cancer.csv", readFileSync("examples/breast-cancer.csv"));
  expect(await page.inputValue("#rate")).toBe("0.00002");
  await shows(page, "#ascent-notes", /very different scales.*mean_texture/);
  const [raw, best] = await lastLosses(page);
  expect(best).toBe(0.2558);
  expect(raw).toBeLessThan(Math.LN2);
  await shows(page, "#plot-boundary", "The dashed line is the best boundary.");
  expect(await page.locator('#plot-boundary path[stroke-dasharray="7 5"]').count()).toBe(1);

  await page.getByRole("button", { name: "Tick “Standardise the columns”" }).click();
  await shows(page, "#ascent-notes", "reaches the maximum");
  expect(await lastLosses(page)).toEqual([best, best]);
  const { summary } = await modelOfCommand(page, "#ascent-command");
  expect(summary.objective).toBeCloseTo(best, 4);
});

pageTest("separable data are called so, and have no best loss", async (page) => {
  const rows = Array.from({ length: 40 }, (_, k) => [k / 10 - 2, Math.sin(k), k < 20 ? "low" : "high"]);
  await openOwn(page, "split.csv", csv([["a", "b", "class"], ...rows]));
  await shows(page, "#ascent-notes", /split the outcomes completely/);
  expect(await page.textContent("#ascent-notes")).not.toMatch(/firth|l2/i);
  expect(await lastLosses(page)).toHaveLength(1);
  await shows(page, "#plot-boundary", "a boundary that splits the classes");
});
