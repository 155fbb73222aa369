/** The binary, as `bytesToText` writes it. */
declare module "kernels:text" {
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
