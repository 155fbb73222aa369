// The command is never bundled again, so it reads the binary from its file. That is quicker than decoding text.
import { readFileSync } from "node:fs";
import script from "worker:text";
import { main } from "../cli/main.js";
import { provideThreads } from "../wasm/crew.js";
import { threadHost } from "../wasm/host.js";
import { provideModule } from "../wasm/module.js";

const binary = (): Uint8Array<ArrayBuffer> => readFileSync(`${import.meta.dirname}/../kernels.wasm`);

provideThreads(threadHost(binary, script));
provideModule(() => new WebAssembly.Module(binary()));
main();
