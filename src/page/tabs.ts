import { byId } from "./dom.js";

/** Makes the tabs work by click and by arrow key. `onShow` hears the id of the panel that comes up. */
export function setUpTabs(onShow: (panel: string) => void): (panel: string) => void {
  const tabs = [...document.querySelectorAll<HTMLElement>('[role="tab"]')];
  const panelOf = (tab: HTMLElement): string => tab.getAttribute("aria-controls") as string;
  function show(panel: string): void {
    for (const tab of tabs) {
      const isChosen = panelOf(tab) === panel;
      tab.setAttribute("aria-selected", String(isChosen));
      tab.tabIndex = isChosen ? 0 : -1;
      byId(panelOf(tab)).hidden = !isChosen;
    }
    onShow(panel);
  }
  for (const [index, tab] of tabs.entries()) {
    tab.onclick = () => show(panelOf(tab));
    tab.onkeydown = (event) => {
      const target = { ArrowLeft: index - 1, ArrowRight: index + 1, Home: 0, End: -1 }[event.key];
      if (target === undefined) return;
      event.preventDefault();
      const next = tabs[(target + tabs.length) % tabs.length];
      next.focus();
      next.click();
    };
  }
  return show;
}
