/** A binary: base64 text where the build embeds it, and a compiled module where an edge runtime imports it. */
declare module "*.wasm" {
  const binary: string & WebAssembly.Module;
  export default binary;
}

declare module "*.wasm?module" {
  const compiled: WebAssembly.Module;
  export default compiled;
}

declare module "*.txt" {
  const text: string;
  export default text;
}
