// Bundlers lose separate .wasm files, so the binary travels as text wherever a runtime may compile bytes.
import hex from "kernels:hex";
import { provideModule } from "../wasm/module.js";

provideModule(() => {
  const bytes = new Uint8Array(hex.length / 2);
  for (let i = 0; i < bytes.length; i++) bytes[i] = Number.parseInt(hex.slice(2 * i, 2 * i + 2), 16);
  return new WebAssembly.Module(bytes);
});

export * from "../index.js";
