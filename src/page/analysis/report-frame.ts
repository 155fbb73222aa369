import { create } from "../dom.js";

/** The card has margins of its own, and shows the warnings with their buttons. */
const IN_PAGE = "body { padding: 0 } .warnings { display: none }";

/** A frame keeps the report's styles apart, and runs no script. It shares the page's origin so that it can be measured. */
export function frameOf(html: string): HTMLIFrameElement {
  const frame = create("iframe", { title: "The report" });
  frame.sandbox.add("allow-same-origin");
  frame.srcdoc = html.replace("</head>", `<style>${IN_PAGE}</style></head>`);
  frame.onload = () => {
    const content = frame.contentDocument as Document;
    const fitHeight = (): void => {
      frame.style.height = `${content.documentElement.offsetHeight + 1}px`;
    };
    // The new height takes a scroll bar away, and an observer may not change what it observes.
    new ResizeObserver(() => requestAnimationFrame(fitHeight)).observe(content.documentElement);
    // Events do not leave a frame, and a file that is dropped on this one would be opened in its place.
    content.ondragover = document.ondragover;
    content.ondrop = document.ondrop;
  };
  return frame;
}
