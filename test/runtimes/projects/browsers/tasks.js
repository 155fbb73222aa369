// What a browser is asked to do. Each task returns text.
import { report } from "./fits.js";

export const fits = report;

export function isolatedFits() {
  if (!crossOriginIsolated) throw new Error("The page is not isolated.");
  return report();
}

/** Uses the package's page in a frame, as a visitor would. */
export async function analysis() {
  const frame = document.createElement("iframe");
  Object.assign(frame, { src: "/node_modules/fastlogit/dist/fastlogit.html", width: 1280, height: 900 });
  await new Promise((onload) => document.body.append(Object.assign(frame, { onload })));
  const page = frame.contentWindow;
  const find = (selector) => page.document.querySelector(selector);
  let failure;
  page.onerror = (message) => (failure = message);
  page.onunhandledrejection = ({ reason }) => (failure = reason);
  let saved;
  page.URL.createObjectURL = (blob) => {
    saved = blob;
    return "";
  };
  page.HTMLAnchorElement.prototype.click = () => {};

  async function until(condition) {
    while (!condition()) {
      failure ||= find("#analysis .refusal")?.textContent;
      if (failure) throw new Error(failure);
      await new Promise((resolve) => setTimeout(resolve, 50));
    }
    return condition();
  }
  async function downloadOf(button) {
    saved = undefined;
    find(button).click();
    return (await until(() => saved)).text();
  }

  find("#examples button").click();
  await until(() => !find("#model-form").hidden);
  find("#fit").click();
  // The frame gets its height once the report has been laid out.
  await until(() => find("#report iframe")?.offsetHeight > 1000);
  return JSON.stringify({
    command: find("#fit-command code").textContent,
    report: find("#report iframe").contentDocument.body.textContent,
    model: await downloadOf("#save-model"),
    word: (await downloadOf("#save-word")).slice(0, 4),
    png: (await downloadOf("#save-png")).slice(0, 4),
  });
}
