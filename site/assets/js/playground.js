for (const form of /** @type {HTMLFormElement[]} */ (all(".playground"))) {
  const answer = one(".answer");
  /** @type {AbortController | undefined} */
  let pending;

  form.addEventListener("submit", async (event) => {
    event.preventDefault();
    pending?.abort();
    const { signal } = (pending = new AbortController());
    answer.setAttribute("aria-busy", "true");
    /** @type {{text: string, failed: boolean}} */
    let reply;
    try {
      const body = JSON.stringify(Object.fromEntries(new FormData(form)));
      const response = await fetch(form.action, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
      reply = response.ok ? await response.json() : { text: await response.text(), failed: true };
    } catch {
      if (signal.aborted) return;
      reply = { text: "docproof serve is not running.", failed: true };
    }
    one("code", answer).textContent = reply.text;
    answer.classList.toggle("failed", reply.failed);
    answer.removeAttribute("aria-busy");
    answer.hidden = false;
    answer.scrollIntoView({ block: "nearest" });
  });
  form.addEventListener("keydown", (event) => {
    if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) form.requestSubmit();
  });
}
