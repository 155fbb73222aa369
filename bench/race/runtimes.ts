import { existsSync } from "node:fs";
import { join, resolve } from "node:path";
import { buildSync } from "esbuild";
import { benchFolder, cacheFolder, commandPath, compiledFolder, packageFolder } from "../paths.js";

/** Where a side runs. */
export interface Runtime {
  program: string;
  /** The arguments that start its driver. */
  driver(): string[];
  /** The command that supplies it. */
  install: string;
}

const peersFolder = resolve(process.env.FASTLOGIT_PEERS ?? join(cacheFolder, "peers"));

/** The path of a file in bench/drivers. */
export function driverPath(file: string): string {
  return join(benchFolder, "drivers", file);
}

/** Compiles a driver ahead, so that no TypeScript loader is in the timed process or in its workers. */
export function compiledDriver(name: string): string {
  const outfile = join(compiledFolder, `${name}.js`);
  const entryPoints = [driverPath(`${name}.ts`)];
  buildSync({ entryPoints, outfile, bundle: true, format: "esm", platform: "node", packages: "external" });
  return outfile;
}

/** Bundles the guest driver with the package, as a user's bundler would under an export condition. */
function compiledGuest(condition: "browser" | "workerd"): string {
  const outfile = join(compiledFolder, `guest-${condition}.js`);
  const entryPoints = [driverPath("guest.ts")];
  buildSync({ entryPoints, outfile, bundle: true, format: "esm", conditions: [condition], external: ["*.wasm"] });
  return outfile;
}

function conda(name: string, program: string, driver: string, packages: string): Runtime {
  const folder = join(peersFolder, name);
  return {
    program: join(folder, "bin", program),
    driver: () => [driverPath(driver)],
    install: `micromamba create -y -p ${folder} -c conda-forge ${packages}`,
  };
}

/** Each Python or R environment is one, since the peers need different versions of their libraries. */
export const runtimes = {
  fastlogit: {
    program: process.execPath,
    driver() {
      if (!existsSync(commandPath)) throw new Error('The package is not built; run "npm run build".');
      return [compiledDriver("fastlogit")];
    },
    install: "npm run build",
  },
  chromium: {
    program: process.execPath,
    driver: () => [compiledDriver("chromium"), compiledGuest("browser")],
    install: "apt-get install chromium",
  },
  workerd: {
    program: process.execPath,
    driver: () => [
      compiledDriver("workerd"),
      compiledGuest("workerd"),
      join(packageFolder, "dist", "workerd", "kernels.wasm"),
    ],
    install: "npm install",
  },
  javascript: { program: process.execPath, driver: () => [compiledDriver("javascript")], install: "npm install" },
  python: conda("python", "python", "python.py", "python=3.11 scikit-learn statsmodels glum pandas"),
  optimum: conda("python", "python", "optimum.py", "python=3.11 scikit-learn statsmodels glum pandas"),
  intel: conda("intel", "python", "intel.py", "scikit-learn-intelex 'scikit-learn<1.8'"),
  condaR: conda("r", "Rscript", "peers.R", "r-fastglm r-fixest r-nycflights13 r-jsonlite r-matrix"),
  systemR: {
    program: "Rscript",
    driver: () => [driverPath("peers.R")],
    install: "apt-get install r-base-core r-cran-ordinal r-cran-glmnet r-cran-rms r-cran-jsonlite libopenblas0-pthread",
  },
  differential: {
    program: "Rscript",
    driver: () => [driverPath("differential/main.R")],
    install: "apt-get install r-cran-jsonlite r-cran-ordinal r-cran-nnet r-cran-sandwich r-cran-brglm2 r-cran-lpsolve",
  },
} satisfies Record<string, Runtime>;

/** Without the variables that would hold OpenBLAS to the kernels of an older processor. */
export function childEnvironment(): NodeJS.ProcessEnv {
  const { OPENBLAS_CORETYPE, OPENBLAS_L2_SIZE, ...environment } = process.env;
  return environment;
}

/** An error that quotes the end of what a process said, and tells how to install it if something is missing. */
export function processFailure(runtime: Runtime, output: string): Error {
  const isMissing = /ENOENT|No module named|no package called|MODULE_NOT_FOUND/.test(output);
  const remedy = isMissing ? `\nTo install it: ${runtime.install}` : "";
  return new Error(`${output.trim().slice(-2000) || `${runtime.program} ended without an answer.`}${remedy}`);
}
