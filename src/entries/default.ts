// Bundlers lose separate .wasm files, so the binary travels as text wherever a runtime may compile bytes.
import text from "kernels:text";
import script from "worker:text";
import { provideThreads } from "../wasm/crew.js";
import { threadHost } from "../wasm/host.js";
import { provideModule } from "../wasm/module.js";
import { textToBytes } from "./binary-text.js";

provideThreads(threadHost(() => textToBytes(text), script));
provideModule(() => new WebAssembly.Module(textToBytes(text)));

export * from "../index.js";
