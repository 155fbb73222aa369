// Bundlers lose separate .wasm files, so the binary travels as text wherever a runtime may compile bytes.
import text from "kernels:text";
import { provideModule } from "../wasm/module.js";
import { textToBytes } from "./binary-text.js";

provideModule(() => new WebAssembly.Module(textToBytes(text)));

export * from "../index.js";
