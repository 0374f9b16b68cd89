// Phones hide scroll bars, so a table that goes on to the right says so.
for (const table of all(".table").filter((table) => !table.closest(".why"))) {
  const cue = element("p", { class: "scroll-cue", "aria-hidden": "true", hidden: "" });
  const show = () => {
    const edge = table.getBoundingClientRect().right;
    const cut = all("thead th", table).filter((heading) => heading.getBoundingClientRect().right > edge + 4);
    cue.hidden = table.scrollWidth <= table.clientWidth + 4;
    cue.textContent = cut.length ? `Scroll for ${cut.map((heading) => heading.textContent).join(", ")} →` : "← Scroll back";
    table.classList.toggle("cut", cut.length > 0);
  };
  table.before(cue);
  table.addEventListener("scroll", show, { passive: true });
  new ResizeObserver(show).observe(table);
}
