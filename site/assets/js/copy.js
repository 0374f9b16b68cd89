// Browsers offer the clipboard only to pages from localhost or over HTTPS.
for (const block of navigator.clipboard ? all(".code") : []) {
  const button = element("button", { type: "button", class: "tool copy", "aria-label": "Copy" }, element("i", { class: "icon i-copy" }));
  const show = (copied) => {
    button.classList.toggle("copied", copied);
    button.setAttribute("aria-label", copied ? "Copied" : "Copy");
  };
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(block.querySelector("code").textContent);
    show(true);
    setTimeout(show, 1500, false);
  });
  block.append(button);
}
