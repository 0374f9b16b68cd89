// Runs before the first paint, so that a page never flashes in the wrong theme.
(() => {
  const root = document.documentElement;
  const system = matchMedia("(prefers-color-scheme: dark)");
  root.classList.add("js");
  // Storage throws where a browser blocks it. The choice then lasts for one page.
  try {
    if (localStorage.docproofTheme) root.dataset.theme = localStorage.docproofTheme;
  } catch {}

  addEventListener("DOMContentLoaded", () => {
    const button = document.querySelector(".top .theme");
    if (!button) return;
    const isDark = () => (root.dataset.theme ? root.dataset.theme === "dark" : system.matches);
    const show = () => button.setAttribute("aria-pressed", String(isDark()));
    button.addEventListener("click", () => {
      root.dataset.theme = isDark() ? "light" : "dark";
      show();
      try {
        localStorage.docproofTheme = root.dataset.theme;
      } catch {}
    });
    system.addEventListener("change", show);
    show();
  });
})();
