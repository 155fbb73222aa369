import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdtempSync, rmSync } from "node:fs";
import { type AddressInfo, connect, createServer } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { promisify } from "node:util";
import { install } from "../package/install.js";
import { environment, installTool, type Tool } from "./tools.js";

// A process that its workers hold open would otherwise never end.
const TIMEOUT = 600_000;

/** A user's project in a scratch folder: the installed tarball, `fits.js`, and no settings of ours. */
export class Project {
  readonly folder: string;
  private readonly settings: { cwd: string; env: NodeJS.ProcessEnv };

  constructor(tarball: string, tool?: Tool) {
    // Turbopack follows no link out of the folder that holds Next.js, so the project lies within its tool's.
    this.folder = mkdtempSync(join(tool ? installTool(tool) : tmpdir(), "project-"));
    this.settings = { cwd: this.folder, env: environment(this.folder, tool) };
    install(tarball, this.folder);
    for (const name of ["fits.js", "print.js"]) cpSync(`test/package/project/${name}`, join(this.folder, name));
  }

  /** Copies a folder's files into the project. */
  add(source: string): void {
    cpSync(source, this.folder, { recursive: true });
  }

  /** Runs a command to its end, and returns its standard output. A warning about the package fails it. */
  async run(command: string, ...parameters: string[]): Promise<string> {
    const settings = { ...this.settings, maxBuffer: 1 << 26, timeout: TIMEOUT };
    const { stdout, stderr } = await promisify(execFile)(command, parameters, settings);
    checkOutput(stdout.startsWith("{") ? stderr : stdout + stderr);
    return stdout;
  }

  /** Starts a server on a free port of the loopback interface, lends out its address, and stops it. */
  async serve<T>(line: (port: number) => string, use: (origin: string) => Promise<T>): Promise<T> {
    const port = await freePort();
    const [command, ...parameters] = line(port).split(" ");
    // A group of its own, so that its children stop with it.
    const server = spawn(command, parameters, { ...this.settings, detached: true });
    const closed = once(server, "close");
    let output = "";
    for (const stream of [server.stdout, server.stderr]) stream.on("data", (text) => (output += text));
    try {
      for (const start = Date.now(); !(await isListening(port)); await sleep(200)) {
        if (server.exitCode !== null || Date.now() - start > TIMEOUT) throw new Error(`${command} did not start.`);
      }
      const result = await use(`http://127.0.0.1:${port}`);
      checkOutput(output);
      return result;
    } catch (error) {
      throw new Error(`${error.message}\n${output}`, { cause: error });
    } finally {
      if (server.exitCode === null) process.kill(-server.pid);
      await closed;
    }
  }

  /** Deletes the folder. */
  remove(): void {
    rmSync(this.folder, { recursive: true, force: true });
  }
}

/** These projects hold little but the package, so any warning counts, except what a tool says of itself. */
function checkOutput(output: string): void {
  const isWarning = /warn|⚠|\(!\)|externalized|critical dependency|not supported/i;
  const isAboutTool = /edge runtime (?:on a page|is deprecated)|No build cache|Proxy environment variables/i;
  if (output.split("\n").some((line) => isWarning.test(line) && !isAboutTool.test(line))) {
    throw new Error(`A warning was printed:\n${output}`);
  }
}

async function freePort(): Promise<number> {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

function isListening(port: number): Promise<boolean> {
  const socket = connect(port, "127.0.0.1");
  return once(socket, "connect")
    .then(
      () => true,
      () => false,
    )
    .finally(() => socket.destroy());
}
