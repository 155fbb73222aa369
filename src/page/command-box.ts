import { flagWords } from "../shell/flags.js";
import { commandLine } from "../shell/quoting.js";
import { button, create, download } from "./dom.js";
import type { Analysis } from "./protocol.js";

/** Shows the command that repeats an analysis, with a way to copy it and to get the file that it reads. */
export function showCommand(box: HTMLElement, analysis: Analysis, isExample: boolean): void {
  const { file } = analysis.source;
  const command = commandOf(analysis);
  // A line would otherwise break between a flag's dashes and its name.
  const parts = command.split(/(--[a-z\d-]{1,20})/).map((part, index) => (index % 2 ? create("span", {}, part) : part));
  const code = create("code", {}, ...parts);
  const note = create("span", { className: "hint", role: "status" });
  async function copy(): Promise<void> {
    try {
      await navigator.clipboard.writeText(command);
      note.textContent = "Copied.";
    } catch {
      getSelection()?.selectAllChildren(code);
      note.textContent = "The command is selected. Copy it with the keyboard.";
    }
  }
  const actions = [button("Copy the command", copy)];
  if (isExample) actions.push(button(`Download ${file.name}`, () => download(file.name, file)));
  box.replaceChildren(
    create("p", { className: "hint" }, `The same fit in a shell, from the folder that holds ${file.name}:`),
    create("pre", {}, code),
    create("div", { className: "actions" }, ...actions, note),
  );
}

/** The command line that gives the same model. */
function commandOf({ source: { file, reading }, formula, options, resamples }: Analysis): string {
  const path = file.name.startsWith("-") ? `./${file.name}` : file.name;
  const flags = Object.entries({ ...options, ...reading, validate: resamples }).flatMap(([name, value]) =>
    flagWords(name, value),
  );
  return commandLine(["fastlogit", "fit", path, formula, ...flags]);
}
