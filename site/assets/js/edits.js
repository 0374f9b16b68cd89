// Keeps the editors under cards for as long as the tab is open, so that they outlast Back and a reload.

/**
 * @typedef {object} KeptEditor
 * @property {string} id The card's id, which is its position in the page.
 * @property {string} address The address of the card's example, which holds a hash of it.
 * @property {boolean} open
 * @property {{example: Example, from: string}} [edits] With the address of the example that they started from.
 */

const editorsKey = () => `docproof editors ${location.pathname}`;

/** @returns {KeptEditor[]} */
function keptEditors() {
  try {
    return JSON.parse(sessionStorage.getItem(editorsKey()) ?? "[]");
  } catch {
    return []; // a browser may refuse storage
  }
}

/**
 * An author's save can move a card, or change its example. The editor follows it through either.
 * @param {HTMLElement} card
 * @param {KeptEditor[]} kept
 */
function editorOf(card, kept = keptEditors()) {
  const cards = all(".card[data-example]");
  const cardOf = (/** @type {KeptEditor} */ { id, address }) => {
    const alike = cards.filter(({ dataset }) => dataset.example === address);
    return (alike.length ? alike : cards).find((other) => other.id === id) ?? alike[0];
  };
  return kept.findLast((editor) => cardOf(editor) === card);
}

/**
 * @param {HTMLElement} card
 * @param {Pick<KeptEditor, "open" | "edits">} state
 */
function keepEditor(card, state) {
  const kept = keptEditors();
  const replaced = editorOf(card, kept);
  try {
    sessionStorage.setItem(editorsKey(), JSON.stringify([...kept.filter((editor) => editor !== replaced), { id: card.id, address: card.dataset.example, ...state }]));
  } catch {
    // Without storage, edits last as long as the page.
  }
}
