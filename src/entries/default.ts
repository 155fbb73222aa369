// Bundlers lose separate .wasm files, so the binary travels as text wherever a runtime may compile bytes.
import base64 from "kernels:base64";
import { provideModule } from "../wasm/module.js";

provideModule(() => {
  const text = atob(base64);
  const bytes = new Uint8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  return new WebAssembly.Module(bytes);
});

export * from "../index.js";
