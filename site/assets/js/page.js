/** What docproof tells the scripts about the site. */
const settings = one("meta[name=docproof]").dataset;

enhanceCards(document);
addScrollCues(document);
