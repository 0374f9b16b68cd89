// Mermaid is large, so only a page with a diagram loads it. A diagram that it cannot draw stays as its source.

/** @typedef {{initialize(options: object): void, render(id: string, source: string): Promise<{svg: string}>}} Mermaid */

async function drawDiagrams() {
  const { mermaid } = /** @type {Window & {mermaid?: Mermaid}} */ (window);
  const dark = getComputedStyle(document.documentElement).colorScheme === "dark" || (!document.documentElement.dataset.theme && matchMedia("(prefers-color-scheme: dark)").matches);
  // At this level Mermaid sanitises labels and ignores click handlers.
  mermaid?.initialize({ startOnLoad: false, securityLevel: "strict", suppressErrorRendering: true, theme: dark ? "dark" : "default" });
  for (const [i, block] of all(".diagram").entries()) {
    const drawn = await mermaid?.render(`diagram-${i}-${dark}`, codeOf(block)).catch(() => undefined);
    if (!drawn) continue;
    const figure = element("div", { class: "drawing", tabindex: 0 });
    figure.innerHTML = drawn.svg;
    block.querySelector(".drawing")?.remove();
    block.prepend(figure);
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
