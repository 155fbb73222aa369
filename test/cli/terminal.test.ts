import { expect, test, vi } from "vitest";
import { OUTPUT, write } from "../../src/cli/terminal.js";

vi.mock("node:fs", () => ({ fstatSync: () => ({ isCharacterDevice: () => true }) }));

test("a terminal is shown the codes of control characters, apart from tabs and line breaks", () => {
  const stdout = { isTTY: true, write: vi.fn() };
  const getter = vi.spyOn(process, "stdout", "get").mockReturnValue(stdout as never);
  write(OUTPUT, "town,y\nOs\u001b[2Jlo\t\u009b,1\n");
  getter.mockRestore();
  expect(stdout.write.mock.calls).toEqual([["town,y\nOs\\u001b[2Jlo\t\\u009b,1\n"]]);
});
