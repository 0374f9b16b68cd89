// A verified field, flag or gate looks like any other name, and tells its type, default and description when asked.
{
  const tip = element("div", { id: "reference-tip", class: "tip", role: "tooltip", popover: "manual" });
  /** @type {HTMLElement | undefined} */
  let asking;
  let timer = 0;

  const hide = () => {
    clearTimeout(timer);
    asking?.removeAttribute("aria-describedby");
    if (asking) tip.hidePopover();
    asking = undefined;
  };

  // The tip is in the top layer, so that a table which scrolls does not cut it off.
  const place = () => {
    if (!asking) return;
    const margin = 8;
    const name = asking.getBoundingClientRect();
    const left = Math.min(name.left, document.documentElement.clientWidth - tip.offsetWidth - margin);
    const fitsBelow = name.bottom + tip.offsetHeight + 2 * margin <= innerHeight;
    tip.style.left = `${Math.max(margin, left)}px`;
    tip.style.top = `${fitsBelow ? name.bottom + margin : Math.max(margin, name.top - tip.offsetHeight - margin)}px`;
  };

  /**
   * @param {HTMLElement} target
   * @param {DOMStringMap} facts
   */
  const show = (target, facts) => {
    hide();
    const rows = [["Type", facts.type], ["Default", facts.default]].flatMap(([label = "", value]) => (value ? [element("dt", {}, label), element("dd", {}, value)] : []));
    const path = (facts.name ?? "").split(/(?=\.)/).flatMap((step) => [step, element("wbr")]);
    tip.replaceChildren(element("strong", {}, ...path), element("dl", {}, ...rows));
    if (facts.description) tip.append(element("p", { lang: "en" }, facts.description));
    asking = target;
    target.setAttribute("aria-describedby", tip.id);
    tip.showPopover();
    place();
  };

  /**
   * The wait lets the pointer pass over a name, and cross from a name to its tip.
   * @param {() => void} action
   */
  const soon = (action) => {
    clearTimeout(timer);
    timer = setTimeout(action, 200);
  };

  const names = all(".prose .reference");
  for (const name of names) {
    const target = name.closest("a") ?? name;
    target.tabIndex = 0;
    target.addEventListener("pointerenter", () => soon(() => show(target, name.dataset)));
    target.addEventListener("pointerleave", () => target === document.activeElement || soon(hide));
    target.addEventListener("focus", () => show(target, name.dataset));
    target.addEventListener("blur", hide);
  }
  if (names.length) one("main").append(tip);
  tip.addEventListener("pointerenter", () => clearTimeout(timer));
  tip.addEventListener("pointerleave", () => soon(hide));
  addEventListener("keydown", (event) => event.key === "Escape" && hide());
  addEventListener("scroll", place, { capture: true, passive: true });
  addEventListener("resize", place);
}
