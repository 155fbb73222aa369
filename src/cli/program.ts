import { readFileSync } from "node:fs";
import { Command } from "commander";
import type { Declaration } from "../core/options.js";
import { readOptions } from "../io/options.js";
import { comparisonOptions } from "../model/questions/compare.js";
import { describeOptions } from "../present/describe/options.js";
import { fitOptions } from "../problem/options.js";
import { runCompare } from "./commands/compare.js";
import { runEvaluate } from "./commands/evaluate.js";
import { exportFlags, runExport } from "./commands/export.js";
import { runFit } from "./commands/fit.js";
import { explainFlags, runPredict } from "./commands/predict.js";
import { runSummary } from "./commands/summary.js";
import { addContrastFlag } from "./contrasts.js";
import { CHECK_NAMES, type Exhibit, PLOT_NAMES, plotAdder, plotForms } from "./exhibits.js";
import { addFlags } from "./flags.js";
import { EXAMPLES, groupedFlags, RESULTS } from "./help.js";
import { addMargins } from "./margins.js";
import { complain, UsageError, usageMessage } from "./messages.js";
import { STREAMED_FROM } from "./opening.js";
import {
  evaluationFileOptions,
  measureFlags,
  modelFileOptions,
  outputOptions,
  predictionIntervalOptions,
  printOptions,
  resultOptions,
  scoringOptions,
  tableFileOptions,
} from "./options.js";
import { print } from "./output.js";
import { OUTPUT, terminalOf } from "./terminal.js";

const FILE = "CSV or other delimited text, JSON, Excel, SPSS, Arrow, Parquet or LIBSVM; - is standard input";
const MODEL = "A model saved by fit --save";
const READING = "Reading the file:";
const MARGINS =
  "Print the mean prediction with this column set to each level, with differences and ratios; may be repeated. COLUMN=40,60 gives the values.";
const STREAM = `Read delimited text in bounded memory, by way of a temporary file. Default: above ${STREAMED_FROM / 1e6} MB.`;

/** The commands and their flags. Wrong usage throws a `CommanderError`, after its message is printed. */
export function createProgram(): Command {
  const { version, description } = JSON.parse(readFileSync(`${import.meta.dirname}/../../package.json`, "utf8"));
  const program = new Command("fastlogit")
    .description(description)
    .version(version, "-V, --version", "Print the version")
    .helpOption("-h, --help", "Print this help")
    .helpCommand("help [command]", "Print a command's help")
    .exitOverride()
    .configureOutput({
      writeOut: (text) => print([text]),
      writeErr: complain,
      outputError: (text, write) => write(usageMessage(text)),
    })
    .configureHelp({ helpWidth: terminalOf(OUTPUT)?.columns || 100 })
    .showHelpAfterError("Add --help to see the usage.");

  addFitCommand(program);
  addPredictCommand(program);
  addEvaluateCommand(program);
  addSummaryCommand(program);
  addDescribeCommand(program);
  addCompareCommand(program);
  addExportCommand(program);
  for (const command of [program, ...program.commands]) {
    const examples = EXAMPLES[command.name()];
    if (examples)
      command.addHelpText("after", `\nExamples:\n${examples.map((line) => `  fastlogit ${line}`).join("\n")}`);
  }
  return program;
}

function addFitCommand(program: Command): void {
  const command = program
    .command("fit")
    .description("Fit a model to a file, and print its tables")
    .argument("<file>", FILE)
    .argument("[formula]", 'In quotes, as in "y ~ age + sex". Default: the last column against all others')
    .allowExcessArguments()
    .action((file, formula, flags, { args }) => {
      if (args.length > 2) {
        throw new UsageError(
          'There are too many arguments. Put the formula in quotes, as in "y ~ a + b", and also any name or list that holds a space.',
        );
      }
      return runFit(file, formula, flags, program.args);
    });
  const fitFlags: Record<string, Declaration> = { ...fitOptions, ...modelFileOptions, ...resultOptions };
  for (const [heading, declarations] of groupedFlags(fitFlags)) {
    addFlags(command, heading, declarations);
    if (heading !== RESULTS) continue;
    addPlotFlag(command, PLOT_NAMES);
    command.option("--margins <column>", MARGINS, addMargins);
    addContrastFlag(command);
  }
  addFlags(command, READING, readOptions);
  addStreamFlags(command);
}

function addPredictCommand(program: Command): void {
  const command = program
    .command("predict")
    .description("Write a file's rows as CSV, with the prediction and each probability")
    .argument("<model>", MODEL)
    .argument("<file>", FILE)
    .action(runPredict);
  addFlags(command, RESULTS, { ...outputOptions, ...predictionIntervalOptions, ...scoringOptions, ...explainFlags });
  addFlags(command, READING, readOptions);
  addStreamFlags(command);
}

function addEvaluateCommand(program: Command): void {
  const command = program
    .command("evaluate")
    .description("Measure how well a saved model predicts a file")
    .argument("<model>", MODEL)
    .argument("<file>", FILE)
    .action(runEvaluate);
  addFlags(command, RESULTS, { ...printOptions, ...evaluationFileOptions });
  addPlotFlag(command, CHECK_NAMES);
  addFlags(command, "Measures:", { ...measureFlags, ...scoringOptions });
  addFlags(command, READING, readOptions);
  addStreamFlags(command);
}

function addSummaryCommand(program: Command): void {
  const command = program
    .command("summary")
    .description("Print a saved model's tables")
    .argument("<model>", MODEL)
    .action(runSummary);
  addFlags(command, RESULTS, printOptions);
  addContrastFlag(command);
}

function addDescribeCommand(program: Command): void {
  const command = program
    .command("describe")
    .description("Print a paper's first table: counts, means or medians, and missing cells, by group")
    .argument("<file>", FILE)
    .action(async (file, flags) => (await import("./commands/describe.js")).runDescribe(file, flags));
  addFlags(command, RESULTS, { ...printOptions, ...tableFileOptions });
  addFlags(command, "Table:", describeOptions);
  addFlags(command, READING, readOptions);
}

function addCompareCommand(program: Command): void {
  const command = program
    .command("compare")
    .description("Compare two saved models of the same rows, by their AICs and by a test if they are nested")
    .argument("<model>", MODEL)
    .argument("<other>", "Another such model")
    .action(runCompare);
  addFlags(command, RESULTS, { ...printOptions, ...comparisonOptions });
}

function addExportCommand(program: Command): void {
  const command = program
    .command("export")
    .description("Write a saved model as a SQL query that scores a table")
    .argument("<model>", MODEL)
    .action(runExport);
  addFlags(command, RESULTS, exportFlags);
}

function addStreamFlags(command: Command): void {
  command.option("--stream", STREAM).option("--no-stream", "Read the file whole, whatever its size.");
}

function addPlotFlag(command: Command, names: readonly Exhibit["kind"][]): void {
  const help = `Write a plot as SVG, as in roc=roc.svg; may be repeated. The name is one of ${plotForms(names)}.`;
  command.option("--plot <name=file>", help, plotAdder(names));
}
