import { AnalysisView } from "./analysis/view.js";
import { AscentView } from "./ascent/view.js";
import { setUpTabs } from "./tabs.js";

const ascent = new AscentView();
const analysis = new AnalysisView((data) => ascent.offer(data));
const showPanel = setUpTabs((panel) => ascent.setVisible(panel === "ascent"));

// The whole page takes a drop, since a file that missed its target would replace the page.
document.ondragover = (event) => {
  if (!event.dataTransfer?.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dragging");
};
document.ondragleave = () => document.body.classList.remove("dragging");
document.ondrop = (event) => {
  const [file, ...others] = event.dataTransfer?.files ?? [];
  if (!file) return;
  event.preventDefault();
  document.body.classList.remove("dragging");
  showPanel("analysis");
  analysis.open(file, others);
};
