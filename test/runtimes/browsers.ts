// Firefox and WebKit. Playwright drives only its own builds of them, so a page here runs a task and posts the result.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { text } from "node:stream/consumers";

const TIMEOUT = 900_000;

/** The command that opens an address, with a scratch folder, and a proxy's port for any request beyond this machine. */
type Launcher = (address: string, folder: string, proxy: number) => string[];

const LAUNCHERS = {
  firefox(address, folder, proxy) {
    const preferences = {
      "network.proxy.type": 1,
      "network.proxy.http": "127.0.0.1",
      "network.proxy.http_port": proxy,
      "network.proxy.ssl": "127.0.0.1",
      "network.proxy.ssl_port": proxy,
      "network.proxy.failover_direct": false,
      "network.proxy.allow_bypass": false,
      "network.dns.disabled": true,
      "network.trr.mode": 5,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      "datareporting.policy.dataSubmissionEnabled": false,
      "browser.aboutwelcome.enabled": false,
      "browser.preonboarding.enabled": false,
      "dom.max_script_run_time": 0,
    };
    const lines = Object.entries(preferences).map(([name, value]) => `user_pref("${name}", ${JSON.stringify(value)});`);
    writeFileSync(join(folder, "user.js"), lines.join("\n"));
    return [process.env.FIREFOX ?? "firefox-esr", "--headless", "--no-remote", "--profile", folder, address];
  },
  webkit: (address, _, proxy) => [
    ...["xvfb-run", "--auto-servernum", miniBrowser()],
    ...[`--proxy=http://127.0.0.1:${proxy}`, "--ignore-host=127.0.0.1", address],
  ],
} satisfies Record<string, Launcher>;

/** A browser other than Chromium. */
export type Browser = keyof typeof LAUNCHERS;

/** WebKitGTK's own browser, which Debian's webkit2gtk-driver installs outside PATH. */
function miniBrowser(): string {
  const paths = readdirSync("/usr/lib").map((folder) => join("/usr/lib", folder, "webkit2gtk-4.1/MiniBrowser"));
  const path = process.env.MINIBROWSER ?? paths.find((candidate) => existsSync(candidate));
  if (!path) throw new Error("WebKit is not installed. Install webkit2gtk-driver and xvfb, or set MINIBROWSER.");
  return path;
}

/** Opens `task.html` of an origin in a new browser, and gives what the task of that name returns. */
export async function resultInBrowser(browser: Browser, origin: string, task: string): Promise<string> {
  // It is the proxy too, and lets nothing through.
  const mailbox = createServer(async (request, response) => {
    if (request.url === "/result") mailbox.emit("result", await text(request));
    response.writeHead(request.url === "/result" ? 204 : 403, { "Access-Control-Allow-Origin": origin }).end();
  });
  await once(mailbox.listen(0, "127.0.0.1"), "listening");
  const { port } = mailbox.address() as AddressInfo;
  const folder = mkdtempSync(join(tmpdir(), "fastlogit-browser-"));
  try {
    const [command, ...parameters] = LAUNCHERS[browser](`${origin}/task.html?task=${task}&port=${port}`, folder, port);
    const posted = once(mailbox, "result", { signal: AbortSignal.timeout(TIMEOUT) });
    const { result, error } = JSON.parse((await whileRunning(command, parameters, folder, posted))[0]);
    if (error) throw new Error(error);
    return result;
  } finally {
    mailbox.close().closeAllConnections();
    rmSync(folder, { recursive: true, force: true, maxRetries: 10 });
  }
}

/** Runs a program, in a group of its own so that its children stop with it, until a promise is settled. */
async function whileRunning<T>(command: string, parameters: string[], home: string, awaited: Promise<T>): Promise<T> {
  const env = { PATH: process.env.PATH, HOME: home, TMPDIR: home, NO_AT_BRIDGE: "1" };
  const child = spawn(command, parameters, { env, detached: true });
  const exited = once(child, "exit");
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (output += chunk));
  try {
    return await Promise.race([awaited, exited.then(() => Promise.reject(new Error(`${command} ended early.`)))]);
  } catch (error) {
    throw new Error(`${error.message}\n${output}`, { cause: error });
  } finally {
    if (child.pid && child.exitCode === null && child.signalCode === null) {
      process.kill(-child.pid);
      await exited;
    }
  }
}
