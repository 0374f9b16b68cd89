// Without script, tabs are sections one under another.
const tabSets = all(".tabs").map((set, number) => {
  const panels = all(":scope > .tab", set);
  const tabs = panels.map((panel, i) => {
    const label = one(".tab-label", panel);
    label.remove();
    panel.id = `panel-${number}-${i}`;
    panel.setAttribute("role", "tabpanel");
    panel.setAttribute("aria-labelledby", `tab-${number}-${i}`);
    return element("button", { type: "button", role: "tab", id: `tab-${number}-${i}`, "aria-controls": panel.id }, label.textContent);
  });
  const select = (/** @type {number} */ chosen) =>
    tabs.forEach((tab, i) => {
      tab.setAttribute("aria-selected", String(i === chosen));
      tab.tabIndex = i === chosen ? 0 : -1;
      panels[i].hidden = i !== chosen;
    });
  const choose = (/** @type {number} */ chosen) => {
    select(chosen);
    tabs[chosen].focus();
    for (const other of tabSets) {
      const twin = other.tabs.findIndex((tab) => tab.textContent === tabs[chosen].textContent);
      if (set.dataset.group && other.set !== set && other.set.dataset.group === set.dataset.group && twin >= 0) other.select(twin);
    }
  };
  tabs.forEach((tab, i) => {
    tab.addEventListener("click", () => choose(i));
    tab.addEventListener("keydown", (event) => {
      const next = { ArrowLeft: i - 1, ArrowRight: i + 1, Home: 0, End: -1 }[event.key];
      if (next === undefined) return;
      event.preventDefault();
      choose((next + tabs.length) % tabs.length);
    });
  });
  if (tabs.length) set.prepend(element("div", { role: "tablist" }, ...tabs));
  select(Math.max(panels.findIndex((panel) => "default" in panel.dataset), 0));
  return { set, tabs, panels, select };
});

function openTabOfAnchor() {
  const target = document.querySelector(":target");
  if (!target) return;
  for (const { panels, select } of tabSets) {
    const holder = panels.findIndex((panel) => panel.hidden && panel.contains(target));
    if (holder < 0) continue;
    select(holder);
    target.scrollIntoView();
  }
}
addEventListener("hashchange", openTabOfAnchor);
addEventListener("load", openTabOfAnchor);
