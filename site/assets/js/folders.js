// A large site's page lists only the folders on the way to it. The others are read from their own pages.
function makeFoldable(folder) {
  const link = folder.querySelector("a");
  const button = element("button", { type: "button", class: "fold", "aria-label": `Pages of ${link.textContent}` });
  const show = (open) => {
    folder.classList.toggle("open", open);
    button.setAttribute("aria-expanded", open);
  };
  const load = async () => {
    const page = new DOMParser().parseFromString(await (await fetch(link.href)).text(), "text/html");
    const pages = page.querySelector("#sidebar [aria-current] + ul");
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
