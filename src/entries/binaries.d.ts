/** Filled in by the build. */
declare module "kernels:base64" {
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
