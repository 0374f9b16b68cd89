/** @param {ParentNode} within */
function addScrollCues(within) {
  all(".table", within).filter((table) => !table.closest(".why")).forEach(addScrollCue);
}

/**
 * Phones hide scroll bars, so a table that goes on to the right says so.
 * @param {HTMLElement} table
 */
function addScrollCue(table) {
  const cue = element("p", { class: "scroll-cue", "aria-hidden": "true", hidden: "" });
  const show = () => {
    const edge = table.getBoundingClientRect().right;
    const cut = all("thead th", table).filter((heading) => heading.getBoundingClientRect().right > edge + 4);
    cue.hidden = table.scrollWidth <= table.clientWidth + 4;
    // The last column is often the answer.
    cue.textContent = cut.length ? `Scroll for ${cut.at(-1)?.textContent}${cut.length > 1 ? ` and ${cut.length - 1} more` : ""} →` : "← Scroll back";
    table.classList.toggle("cut", cut.length > 0);
  };
  table.before(cue);
  table.addEventListener("scroll", show, { passive: true });
  new ResizeObserver(show).observe(table);
}
