/**
 * A large site's page lists only the folders on the way to it. The others are read from their own pages.
 * @param {HTMLElement} folder
 */
function makeFoldable(folder) {
  /** @type {HTMLAnchorElement} */
  const link = one("a", folder);
  const button = element("button", { type: "button", class: "fold", "aria-label": `Pages of ${link.textContent}` });
  const show = (/** @type {boolean} */ open) => {
    folder.classList.toggle("open", open);
    button.setAttribute("aria-expanded", String(open));
  };
  const load = async () => {
    const page = new DOMParser().parseFromString(await (await fetch(link.href)).text(), "text/html");
    const pages = one("#sidebar [aria-current] + ul", page);
    all(".folder", pages).forEach(makeFoldable);
    if (!folder.querySelector("ul")) folder.append(pages);
  };
  button.addEventListener("click", () => {
    const open = !folder.classList.contains("open");
    show(open);
    if (open && !folder.querySelector("ul")) load().catch(() => link.click());
  });
  link.after(button);
  show(folder.classList.contains("open"));
}
all("#sidebar .folder").forEach(makeFoldable);
