import { expect, test } from "vitest";
import { followPage } from "./manual.js";

test("each recipe runs, writes its files, and gives the tables and figures that the page shows", () => {
  expect(followPage("docs/recipes.md")).toBe(8);
}, 300_000);
