// A report's plots as files of their own.
import { byId, create, download } from "../dom.js";
import type { TaskBar } from "../task-bar.js";

/** Pixels of a PNG for each of the plot's own, which is about 300 to the inch in print. */
const PNG_SCALE = 3;

/** Offers each plot of a report as SVG and PNG, in files whose names begin with `stem`. */
export function offerPlots(html: string, stem: string, bar: TaskBar): void {
  const report = new DOMParser().parseFromString(html, "text/html");
  const plots = [...report.querySelectorAll<SVGSVGElement>("svg:not(svg svg, .narrow)")];
  const titles = plots.map((plot) => plot.querySelector("title")?.textContent ?? "Plot");
  const list = byId<HTMLSelectElement>("plot");
  list.replaceChildren(...titles.map((title) => new Option(title)));
  byId("plots").hidden = plots.length === 0;
  const svg = (): string => new XMLSerializer().serializeToString(plots[list.selectedIndex]);
  const name = (): string => [stem, ...(list.value.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [])].join("-");
  byId("save-svg").onclick = () => download(`${name()}.svg`, svg());
  byId("save-png").onclick = () => bar.run("Drawing", async () => download(`${name()}.png`, await pngOf(svg())));
}

async function pngOf(svg: string): Promise<Blob> {
  const image = create("img", { src: `data:image/svg+xml,${encodeURIComponent(svg)}` });
  await image.decode();
  const [width, height] = [image.naturalWidth * PNG_SCALE, image.naturalHeight * PNG_SCALE];
  const canvas = create("canvas", { width, height });
  canvas.getContext("2d")?.drawImage(image, 0, 0, width, height);
  return new Promise((resolve, reject) => {
    canvas.toBlob((blob) => (blob ? resolve(blob) : reject(new Error("This plot is too large for a PNG. Use SVG."))));
  });
}
