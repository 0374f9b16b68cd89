// An example's fields, its buttons and its answer. Once the reader has run it, it runs again after each edit.

const typingPause = 100;
const engineMegabytes = Math.round(Number(settings.bytes) / 1e6);

/**
 * @param {Example} example
 * @param {(link: string) => void} linked Told of the link to the example as it stands after each edit, if the site has a playground.
 * @param {(example: Example) => void} [edited] Told of each change at once.
 */
function makeEditor(example, linked, edited) {
  const fields = makeFields(example);
  const button = element("button", { class: "button primary" }, "Run");
  const stop = element("button", { type: "button", class: "button", hidden: "" }, "Stop");
  const copy = element("button", { type: "button", class: "button" }, "Copy link");
  const progress = element("progress", { max: settings.bytes ?? 1, "aria-label": "Loading the engine", hidden: "" });
  const where = settings.worker ? "It runs in your browser, and nothing that you type is sent anywhere." : "";
  const status = element("p", { role: "status" }, settings.worker ? `${where} The first run downloads ${engineMegabytes} MB.` : "");
  const answer = element("div", { class: "answer" });
  const form = element("form", { class: "playground" }, ...fields.elements, element("div", { class: "controls" }, button, navigator.clipboard && settings.playground ? copy : "", stop, progress, status));

  /** @type {AbortController | undefined} */
  let running;
  let runsOnEdit = false;
  let pause = 0;
  const say = (/** @type {string} */ text) => status.textContent !== text && (status.textContent = text);

  /** @type {Promise<string> | undefined} */
  let linking;
  const relink = async () => {
    if (!settings.playground) return;
    const own = (linking = linkTo(fields.read()));
    const link = await own;
    if (own === linking) linked(link);
  };

  const show = (/** @type {Answer} */ answered) => {
    const wasClosed = answer.querySelector(".why:not([open])");
    const card = drawAnswer(answered, fields);
    card.querySelector(".why")?.toggleAttribute("open", !wasClosed);
    answer.replaceChildren(card);
    answer.removeAttribute("aria-busy");
    enhanceCard(card);
    addScrollCues(card);
    say(answered.failed ? "There is an error, shown below." : `The answer is below. ${where}`);
  };

  const run = async () => {
    clearTimeout(pause);
    relink();
    if (running) return;
    const { signal } = (running = new AbortController());
    const asked = fields.read();
    // An answer that is quick needs no Stop button to flash by.
    const slow = setTimeout(() => (stop.hidden = false), 500);
    answer.setAttribute("aria-busy", "true");
    const answered = await askEngine(asked, {
      signal,
      loading(bytes) {
        [progress.hidden, progress.value] = [false, bytes];
        say(bytes < progress.max ? `Loading the engine (${engineMegabytes} MB)…` : "Starting the engine…");
      },
      running() {
        [progress.hidden, runsOnEdit] = [true, true];
        say("Running…");
      },
    });
    clearTimeout(slow);
    if (document.activeElement === stop) button.focus();
    [running, stop.hidden, progress.hidden] = [undefined, true, true];
    // An answer is shown only beside the text that gave it.
    const isCurrent = () => JSON.stringify(asked) === JSON.stringify(fields.read());
    if (isCurrent()) {
      fields.follow(answered);
      show(answered);
      if (isCurrent()) return;
      edited?.(fields.read());
      relink();
    } else if (signal.aborted || !runsOnEdit) show(answered);
    else await run();
  };

  form.addEventListener("submit", (event) => {
    event.preventDefault();
    run();
  });
  form.addEventListener("keydown", (event) => event.key === "Enter" && (event.ctrlKey || event.metaKey) && form.requestSubmit());
  form.addEventListener("input", () => {
    edited?.(fields.read());
    answer.setAttribute("aria-busy", "true");
    clearTimeout(pause);
    pause = setTimeout(() => (runsOnEdit ? run() : relink()), typingPause);
  });
  stop.addEventListener("click", () => running?.abort());
  copy.addEventListener("click", async () => {
    await navigator.clipboard.writeText(await linkTo(fields.read()));
    say("The link is copied. It holds the whole example.");
  });

  return { element: element("section", { class: "editor", "aria-label": "Edit and run" }, form, answer), run, relink, stop: () => running?.abort() };
}
