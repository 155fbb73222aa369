/** The binary, as `bytesToText` writes it. */
declare module "kernels:text" {
  const text: string;
  export default text;
}

/** The bundled script of src/wasm/worker.ts. */
declare module "worker:text" {
  const text: string;
  export default text;
}

declare module "*.wasm" {
  const compiled: WebAssembly.Module;
  export default compiled;
}

declare module "*.wasm?module" {
  const compiled: WebAssembly.Module;
  export default compiled;
}
