// Mermaid is large, so only a page with a diagram loads it. A diagram that it cannot draw stays as its source.

/** @typedef {{initialize(options: object): void, render(id: string, source: string): Promise<{svg: string}>}} Mermaid */

/** Mermaid's labels are 16 px high, and a diagram shrinks no further than to this share of that. */
const LEGIBLE_SCALE = 0.75;

/**
 * A diagram that is too wide to be read whole scrolls, and says so.
 * @param {string} svg
 */
function drawing(svg) {
  const figure = element("div", { class: "drawing", tabindex: 0, role: "group", "aria-label": "Diagram" });
  figure.innerHTML = svg;
  const legible = (figure.querySelector("svg")?.viewBox.baseVal?.width ?? 0) * LEGIBLE_SCALE;
  figure.style.setProperty("--legible", `${legible}px`);
  const cue = element("span", {}, "Scroll sideways for the rest.");
  const button = element("button", { type: "button" }, "Show it whole");
  button.addEventListener("click", () => {
    const whole = figure.classList.toggle("whole");
    cue.hidden = whole;
    button.textContent = whole ? "Enlarge it" : "Show it whole";
  });
  const note = element("p", { class: "drawing-note", hidden: "" }, cue, button);
  new ResizeObserver(([{ contentRect }]) => note.toggleAttribute("hidden", contentRect.width >= legible)).observe(figure);
  return [note, figure];
}

async function drawDiagrams() {
  const { mermaid } = /** @type {Window & {mermaid?: Mermaid}} */ (window);
  const dark = getComputedStyle(document.documentElement).colorScheme === "dark" || (!document.documentElement.dataset.theme && matchMedia("(prefers-color-scheme: dark)").matches);
  // At this level Mermaid sanitises labels and ignores click handlers.
  mermaid?.initialize({ startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true, theme: dark ? "dark" : "default" });
  for (const [i, block] of all(".diagram").entries()) {
    const drawn = await mermaid?.render(`diagram-${i}-${dark}`, codeOf(block)).catch(() => undefined);
    if (!drawn) continue;
    for (const earlier of all(".drawing, .drawing-note", block)) earlier.remove();
    block.prepend(...drawing(drawn.svg));
  }
}

if (settings.mermaid && all(".diagram").length) {
  const script = element("script", { src: settings.mermaid });
  script.addEventListener("load", () => {
    drawDiagrams();
    new MutationObserver(drawDiagrams).observe(document.documentElement, { attributeFilter: ["data-theme"] });
  });
  document.head.append(script);
}
