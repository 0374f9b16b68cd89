// Ends the script of an export. On another generator's site, cards come and go as the reader navigates.
{
  /** @type {WeakSet<Element>} */
  const enhanced = new WeakSet();
  const enhanceNew = () => {
    for (const mark of all(".docproof > .prose").filter((mark) => !enhanced.has(mark))) {
      enhanced.add(mark);
      enhanceCards(mark);
      addScrollCues(mark);
      // A card has an example only in an export that has the engine, and with it the editor's scripts.
      all(".card[data-example]", mark).forEach((card) => addEditButton(card));
    }
  };
  // React must find a page as the server rendered it, so the first cards wait until Docusaurus has taken it over.
  const isReady = () => document.documentElement.dataset.hasHydrated !== "false";
  new MutationObserver(() => isReady() && enhanceNew()).observe(document.documentElement, { childList: true, subtree: true, attributeFilter: ["data-has-hydrated"] });
  if (isReady()) enhanceNew();
}
