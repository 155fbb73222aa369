/** Filled in by the build: the worker's bundle. */
declare module "page:worker" {
  const code: string;
  export default code;
}

/** Filled in by the build: the text of a file in examples/. */
declare module "example:*" {
  const text: string;
  export default text;
}
