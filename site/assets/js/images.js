// An image that has shrunk to fit the page links to its file, where the browser can zoom.
const shrinkage = new ResizeObserver((changes) => {
  for (const { target, contentRect } of changes) {
    const image = /** @type {HTMLImageElement} */ (target);
    const fillsLine = contentRect.width > one(".prose").clientWidth / 2;
    if (!fillsLine || contentRect.width > image.naturalWidth * 0.9 || image.closest("a")) continue;
    const link = element("a", { class: "enlarge", href: image.src, title: "Open at full size" });
    image.replaceWith(link);
    link.append(image);
  }
});
for (const image of /** @type {HTMLImageElement[]} */ (all(".prose img:not([src^='data:'])"))) {
  if (image.complete) shrinkage.observe(image);
  else image.addEventListener("load", () => shrinkage.observe(image));
}
