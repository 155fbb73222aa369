import { copyFileSync } from "node:fs";
import { join } from "node:path";
import { expect } from "vitest";
import { loadModel } from "../../src/index.js";
import { folder } from "../cli/run.js";
import { modelOfCommand, pageTest, shows } from "./browser.js";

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
