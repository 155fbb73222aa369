// Passes each request on to the guest driver, in workerd. Run locally, it has a true clock and no limit on memory.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { request as post } from "node:http";
import { createRequire } from "node:module";
import { basename, dirname, join, relative } from "node:path";
import { createInterface } from "node:readline";
import type { Readable } from "node:stream";
import { json } from "node:stream/consumers";
import { type Reply, serve } from "./protocol.js";
import { loader } from "./timing.js";

const [guestPath, binaryPath] = process.argv.slice(2);
const folder = dirname(guestPath);

// All that the worker fetches comes from the data set's folder.
const configuration = `using Workerd = import "/workerd/workerd.capnp";
const config :Workerd.Config = (
  sockets = [(name = "http", address = "127.0.0.1:0", http = (), service = "guest")],
  services = [
    (name = "data", disk = ()),
    (name = "guest", worker = (
      compatibilityDate = "2025-01-01",
      globalOutbound = "data",
      modules = [
        (name = "guest.js", esModule = embed "${basename(guestPath)}"),
        (name = "kernels.wasm", wasm = embed "${relative(folder, binaryPath)}"),
      ],
    )),
  ],
);`;

let workerd: ChildProcess | undefined;

const port = loader(async (dataFolder): Promise<number> => {
  const path = join(folder, "workerd.capnp");
  writeFileSync(path, configuration);
  const program: string = createRequire(import.meta.url)("workerd").default;
  const args = ["serve", path, `--directory-path=data=${dataFolder}`, "--control-fd=3"];
  workerd = spawn(program, args, { stdio: ["ignore", "ignore", "inherit", "pipe"] });
  for await (const line of createInterface({ input: workerd.stdio[3] as Readable })) return JSON.parse(line).port;
  throw new Error("workerd ended before it listened.");
});

try {
  await serve(async (request) => {
    const message = post({ host: "127.0.0.1", port: await port(request), method: "POST", agent: false });
    const [response] = await once(message.end(JSON.stringify({ ...request, data: "http://data" })), "response");
    if (response.statusCode !== 200) throw new Error(`The worker answered with the status ${response.statusCode}.`);
    return (await json(response)) as Reply<unknown>;
  });
} finally {
  workerd?.kill();
}
