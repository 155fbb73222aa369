import { expect, test } from "vitest";
import { followPage } from "./manual.js";

test("each table of the ordinal analysis is what the command above it prints", () => {
  expect(followPage("docs/ordinal.md")).toBeGreaterThan(3);
});
