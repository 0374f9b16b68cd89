/**
 * Joins the pieces of a block, which messages may stand between.
 * @param {HTMLElement} block
 */
function codeOf(block) {
  return all(":scope > pre", block).map((piece) => piece.textContent).join("");
}

// Browsers offer the clipboard only to pages from localhost or over HTTPS.
for (const block of navigator.clipboard ? all(".code") : []) {
  const button = element("button", { type: "button", class: "tool copy", "aria-label": "Copy" }, element("i", { class: "icon i-copy" }));
  const show = (/** @type {boolean} */ copied) => {
    button.classList.toggle("copied", copied);
    button.setAttribute("aria-label", copied ? "Copied" : "Copy");
  };
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(codeOf(block));
    show(true);
    setTimeout(show, 1500, false);
  });
  block.append(button);
}
