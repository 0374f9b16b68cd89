for (const sidebar of all("#sidebar")) {
  const button = all(".top .menu").at(0);
  const revealCurrent = () => all("[aria-current=page]", sidebar).forEach((link) => reveal(sidebar, link));
  const isOpen = () => document.body.classList.contains("menu-open");
  const setOpen = (/** @type {boolean} */ open) => {
    document.body.classList.toggle("menu-open", open);
    button?.setAttribute("aria-expanded", String(open));
    for (const covered of all("main, .bottom")) covered.inert = open;
    revealCurrent();
  };
  button?.addEventListener("click", () => setOpen(!isOpen()));
  // A search result on this very page loads nothing, so the menu would stay over it.
  for (const dialog of all("dialog.search")) dialog.addEventListener("found", () => setOpen(false));
  matchMedia("(max-width: 56rem)").addEventListener("change", () => setOpen(false));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !isOpen()) return;
    setOpen(false);
    button?.focus();
  });
  revealCurrent();
}
