// Runs the examples that ship in the tarball, as their README says to.
import assert from "node:assert/strict";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { withFiles, withPage } from "../package/browser.js";
import type { Project } from "./project.js";

const TOKEN = "a-token-for-this-test";
const REFUND = { body: "My card was charged twice, please refund", plan: "pro", age: 14 };
const ZEPPELIN = { body: "zeppelin mooring", plan: "pro", age: 14 };

/** The command that serves a project's worker from workerd. */
export const wranglerDev = (port: number): string => `wrangler dev --ip 127.0.0.1 --port ${port} --inspector-port 0`;

/** The page fits a model, and classifies what is typed. */
export async function checkBrowserExample(project: Project): Promise<Record<string, string>> {
  await withFiles(join(project.folder, "node_modules/fastlogit"), {}, (origin) =>
    withPage(async (page) => {
      await page.goto(`${origin}/examples/browser/`);
      assert.match(await page.locator("output:not(:empty)").textContent(), /^setosa/);
      await page.getByLabel("Petal length").fill("6.2");
      await page.getByLabel("Petal width").fill("2.2");
      assert.match(await page.locator("output").textContent(), /^virginica/);
      await page.getByLabel("Petal width").fill("");
      assert.match(await page.locator("output").textContent(), /both/);
    }),
  );
  return {};
}

/** The worker scores, learns only from who holds the token, refuses bad requests, and remembers across a restart. */
export async function checkEdgeExample(project: Project): Promise<Record<string, string>> {
  const examples = join(project.folder, "node_modules/fastlogit/examples");
  project.add(join(examples, "edge-worker"));
  await project.run("node", "train.js", join(examples, "tickets.csv"));
  await project.run("wrangler", "deploy", "--dry-run");
  const lesson = Array.from({ length: 300 }, () => ({ ...ZEPPELIN, queue: "technical" }));

  await project.serve(wranglerDev, async (origin) => {
    assert.equal((await post(origin, "/predict", [REFUND])).answer[0].queue, "billing");
    for (const token of ["", "undefined"]) assert.equal((await post(origin, "/learn", lesson, token)).status, 401);
  });

  appendFileSync(join(project.folder, ".dev.vars"), `LEARN_TOKEN=${TOKEN}\n`);
  const learned = await project.serve(wranglerDev, async (origin) => {
    const before = await scoreZeppelin(origin);
    await checkRefusals(origin, lesson);
    assert.deepEqual(await scoreZeppelin(origin), before);
    assert.deepEqual((await post(origin, "/learn", lesson, TOKEN)).answer, { used: 300, dropped: 0 });
    assert.ok((await scoreZeppelin(origin)).technical > before.technical + 0.1);
    // Enough new words for the saved learner to outgrow one stored value.
    for (let batch = 0; batch < 2; batch++) {
      const words = (row: number) => Array.from({ length: 50 }, (_, word) => `w${batch}r${row}n${word}`).join(" ");
      const tickets = Array.from({ length: 500 }, (_, row) => ({ ...REFUND, body: words(row), queue: "account" }));
      assert.equal((await post(origin, "/learn", tickets, TOKEN)).status, 200);
    }
    return scoreZeppelin(origin);
  });

  assert.deepEqual(await project.serve(wranglerDev, scoreZeppelin), learned);
  return {};
}

async function checkRefusals(origin: string, lesson: object[]): Promise<void> {
  const refused: [status: number, path: string, body: unknown, token?: string][] = [
    [404, "/other", [REFUND]],
    [401, "/learn", lesson],
    [401, "/learn", lesson, `${TOKEN}x`],
    [400, "/predict", "{"],
    [400, "/predict", REFUND],
    [400, "/predict", []],
    [400, "/predict", [null]],
    [400, "/predict", [{ ...REFUND, age: "old" }]],
    [400, "/predict", [{ ...REFUND, plan: "platinum" }]],
    [400, "/learn", [...lesson, REFUND], TOKEN],
    [400, "/learn", [...lesson, { ...REFUND, queue: "biling" }], TOKEN],
    [400, "/learn", [...lesson, { ...REFUND, age: 1e300, queue: "billing" }], TOKEN],
    [413, "/predict", [{ ...REFUND, body: "x".repeat(1_000_000) }]],
  ];
  for (const [wanted, path, body, token] of refused) {
    const { status, answer } = await post(origin, path, body, token);
    assert.deepEqual([status, typeof answer.error], [wanted, "string"], `${wanted}: ${JSON.stringify(answer)}`);
  }
  assert.equal((await fetch(`${origin}/predict`)).status, 405);
}

async function scoreZeppelin(origin: string): Promise<Record<string, number>> {
  return (await post(origin, "/predict", [ZEPPELIN])).answer[0].probabilities;
}

async function post(origin: string, path: string, body: unknown, token?: string) {
  const response = await fetch(origin + path, {
    method: "POST",
    headers: token === undefined ? {} : { Authorization: `Bearer ${token}` },
    body: typeof body === "string" ? body : JSON.stringify(body),
  });
  return { status: response.status, answer: await response.json() };
}
