import { showCommand } from "../command-box.js";
import { byId, create, download } from "../dom.js";
import { exampleOf } from "../examples.js";
import type { Analysis } from "../protocol.js";
import type { Report } from "../worker/jobs.js";

/** Shows a fit's report, its downloads and its command. */
export function showResult(analysis: Analysis, { html, markdown, model }: Report): void {
  const { file } = analysis.source;
  const stem = file.name.replace(/\.[^.]*$/, "");
  byId("save-html").onclick = () => download(`${stem}-report.html`, html);
  byId("save-markdown").onclick = () => download(`${stem}-report.md`, markdown);
  byId("save-model").onclick = () => download(`${stem}-model.json`, `${model}\n`);
  showCommand(byId("fit-command"), analysis, exampleOf(file) !== undefined);
  byId("report").replaceChildren(frameOf(html));
  byId("outdated").hidden = byId("no-result").hidden = true;
  byId("result").hidden = false;
  byId("result-title").focus();
}

/** Says that the form no longer matches the report. */
export function markOutdated(): void {
  byId("outdated").hidden = false;
}

/** Takes away the report of a file that is no longer open. */
export function clearResult(): void {
  byId("report").replaceChildren();
  byId("result").hidden = true;
  byId("no-result").hidden = false;
}

/** A frame keeps the report's styles apart, and runs no script. It shares the page's origin so that it can be measured. */
function frameOf(html: string): HTMLIFrameElement {
  const frame = create("iframe", { title: "The report" });
  frame.sandbox.add("allow-same-origin");
  frame.srcdoc = html;
  frame.onload = () => {
    const content = frame.contentDocument as Document;
    // The card has margins of its own.
    content.body.style.padding = "0";
    new ResizeObserver(() => {
      frame.style.height = `${content.documentElement.offsetHeight + 1}px`;
    }).observe(content.documentElement);
    // Events do not leave a frame, and a file that is dropped on this one would be opened in its place.
    content.ondragover = document.ondragover;
    content.ondrop = document.ondrop;
  };
  return frame;
}
