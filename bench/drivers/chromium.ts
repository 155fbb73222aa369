// Passes each request on to the guest driver, in a cross-origin isolated page.
import { once } from "node:events";
import { createReadStream, statSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { basename, join } from "node:path";
import { chromium } from "playwright-core";
import { chromiumPath, ISOLATION } from "../../test/package/browser.js";
import { serve } from "./protocol.js";

if (!chromiumPath) throw new Error("Chromium is not on PATH. Install it, or set CHROMIUM to its path.");

const [guestPath] = process.argv.slice(2);
let dataFolder = "";

const server = createServer(({ url = "/" }, response) => {
  const isData = url.startsWith("/data/");
  const path = isData ? join(dataFolder, basename(url)) : url === "/guest.js" && guestPath;
  const size = path ? statSync(path, { throwIfNoEntry: false })?.size : undefined;
  if (!path || size === undefined) {
    response.writeHead(url === "/" ? 200 : 404, { ...ISOLATION, "Content-Type": "text/html" }).end();
    return;
  }
  const type = isData ? "application/octet-stream" : "text/javascript";
  response.writeHead(200, { ...ISOLATION, "Content-Type": type, "Content-Length": size, "Cache-Control": "no-store" });
  createReadStream(path, { highWaterMark: 2 ** 22 }).pipe(response);
});
await once(server.listen(0, "127.0.0.1"), "listening");

const browser = await chromium.launch({ executablePath: chromiumPath, args: ["--disable-gpu", "--disable-quic"] });
try {
  const page = await browser.newPage();
  await page.goto(`http://127.0.0.1:${(server.address() as AddressInfo).port}/`);
  if (!(await page.evaluate("crossOriginIsolated"))) throw new Error("The page is not isolated, so it has no threads.");
  await serve((request) => {
    dataFolder = String(request.data);
    const text = JSON.stringify({ ...request, data: "/data" });
    return page.evaluate(`import("/guest.js").then(({ respond }) => respond(${text}))`);
  });
} finally {
  await browser.close();
  server.close();
}
