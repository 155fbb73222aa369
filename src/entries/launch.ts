// Loads the command's bundle. An `import` of one of Node's modules would load all that it can export, which is slow.
const { readFileSync, existsSync, writeFileSync } = process.getBuiltinModule("node:fs");
const { Script } = process.getBuiltinModule("node:vm");

/** The command in the `dist` folder, from the build's bytecode if this very runtime made that, or else from its text. */
export function loadCommand(folder: string): { run(): void; saveBytecode(): void } {
  const filename = `${folder}/cli/command.js`;
  const { bun, deno, v8 } = process.versions;
  const bytecode = `${folder}/cli/command-${bun ?? deno ?? v8}-${process.arch}.bin`;
  const cachedData = existsSync(bytecode) ? readFileSync(bytecode) : undefined;
  const script = new Script(readFileSync(filename, "latin1"), { filename, cachedData });
  return {
    run: () => script.runInThisContext()(process.getBuiltinModule, `${folder}/cli`),
    saveBytecode: () => writeFileSync(bytecode, script.createCachedData()),
  };
}
