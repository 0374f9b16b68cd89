/** Sends a link to a section that has moved on to its new place. A server cannot, since it never sees the anchor. */
function followMovedSection() {
  const sections = /** @type {HTMLMetaElement[]} */ (all("meta[name=docproof-moved]"));
  const moved = sections.find(({ dataset }) => new URL(`#${dataset.anchor}`, location.href).hash === location.hash);
  // An anchor that the page has again wins.
  if (moved && !document.getElementById(moved.dataset.anchor ?? "")) location.replace(moved.content);
}
addEventListener("hashchange", followMovedSection);
followMovedSection();
