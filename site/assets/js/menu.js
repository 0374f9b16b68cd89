for (const sidebar of all("#sidebar")) {
  const button = document.querySelector(".top .menu");
  const revealCurrent = () => all("[aria-current]", sidebar).forEach((link) => reveal(sidebar, link));
  const isOpen = () => document.body.classList.contains("menu-open");
  const setOpen = (open) => {
    document.body.classList.toggle("menu-open", open);
    button?.setAttribute("aria-expanded", open);
    for (const covered of all("main, .bottom")) covered.inert = open;
    revealCurrent();
  };
  button?.addEventListener("click", () => setOpen(!isOpen()));
  matchMedia("(max-width: 56rem)").addEventListener("change", () => setOpen(false));
  addEventListener("keydown", (event) => {
    if (event.key !== "Escape" || !isOpen()) return;
    setOpen(false);
    button.focus();
  });
  revealCurrent();
}
