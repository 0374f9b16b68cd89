// Every row was computed by the real scheduler when the site was built. This only looks rows up.

/**
 * @typedef {{text?: string, heading?: boolean, header?: string[], rows?: string[][], children?: Reason[]}} Reason
 * @typedef {{label: string, replicas: number, rows?: number[], reasons: Reason[]}} Explained
 * @typedef {{places: string[], rows: {replicas: number, outcomes: {shares?: number[], failure?: string}[]}[]}} Sweep
 */

/**
 * Draws reasons as the template card/outline.html does.
 * @param {Reason[]} reasons
 * @returns {HTMLElement}
 */
function outline(reasons) {
  const items = reasons.map(({ text = "", heading, header = [], rows, children }) => {
    const item = element("li", {}, heading ? element("b", {}, text) : text);
    if (rows) {
      const table = element("table");
      if (header.length) table.createTHead().append(element("tr", {}, ...header.map((name) => element("th", {}, name))));
      const cells = (/** @type {string[]} */ row) => row.map((cell, i) => element("td", i && row.length < header.length ? { colspan: header.length - 1 } : {}, cell));
      table.createTBody().append(...rows.map((row) => element("tr", {}, ...cells(row))));
      item.append(element("div", { class: "table", tabindex: 0 }, table));
    }
    if (children) item.append(outline(children));
    return item;
  });
  return element("ul", { class: "outline" }, ...items);
}

/**
 * Fills in a slider, and returns the function that moves it to a count.
 * @param {HTMLElement} slider
 * @param {(replicas: number) => void} moved
 */
function makeSlider(slider, moved) {
  /** @type {Sweep} */
  const { places, rows } = JSON.parse(slider.dataset.sweep ?? "");
  const scale = rows.flatMap((row) => row.outcomes.flatMap((outcome) => outcome.shares ?? [])).reduce((a, b) => Math.max(a, b), 1);
  const input = element("input", { type: "range", min: 0, max: rows.length - 1, value: slider.dataset.start ?? 0, "aria-label": "Try it: replicas" });
  const count = element("span", { class: "count" });
  const remark = element("p");
  const lines = places.map((place, i) => [
    element("span", { class: "label", title: place }, place),
    element("div", { class: `track p${i % 8}` }),
    element("b"),
  ]);

  const show = () => {
    const { replicas, outcomes } = rows[input.valueAsNumber];
    const spoken = lines.map(([label, track, figure], i) => {
      const shares = outcomes.map((outcome) => outcome.shares?.[i] ?? 0);
      const [least, most] = [Math.min(...shares), Math.max(...shares)];
      track.style.setProperty("--least", `${(100 * least) / scale}%`);
      track.style.setProperty("--most", `${(100 * most) / scale}%`);
      figure.textContent = least === most ? String(most) : shares.join(" or ");
      return `${label.textContent} ${figure.textContent}`;
    });
    const failures = new Set(outcomes.map((outcome) => outcome.failure).filter(Boolean));
    count.textContent = `${replicas} replica${replicas === 1 ? "" : "s"}`;
    if (failures.size) remark.textContent = `Not scheduled: ${[...failures].join(" or ")}`;
    else if (outcomes.length > 1) remark.textContent = "A tie: the striped part can go to either cluster.";
    else remark.textContent = "Computed by Karmada's scheduler when this site was built.";
    input.setAttribute("aria-valuetext", `${count.textContent}: ${failures.size ? remark.textContent : spoken.join(", ")}`);
  };
  input.addEventListener("input", () => {
    show();
    moved(rows[input.valueAsNumber].replicas);
  });
  const shares = element("div", { class: "shares" }, ...lines.flat());
  if (places.length > 10) shares.tabIndex = 0; // it may scroll
  slider.append(element("label", {}, "Try it", input, count), shares, remark);
  show();

  return (/** @type {number} */ replicas) => {
    const at = rows.findIndex((row) => row.replicas === replicas);
    if (at >= 0) input.valueAsNumber = at;
    show();
  };
}

/** @param {ParentNode} within */
function enhanceCards(within) {
  all(".card", within).forEach(enhanceCard);
}

/**
 * The table's rows, the slider and the choice under "Why?" all pick the one case that is explained.
 * @param {HTMLElement} card
 */
function enhanceCard(card) {
  const [why] = all(".why[data-cases]", card);
  /** @type {Explained[]} */
  const cases = JSON.parse(why?.dataset.cases ?? "[]");
  // A wrong table may lack rows, so only the true one is parallel to the cases.
  const tables = all(card.matches(".failed") ? ".actual tbody" : ".card-body tbody", card).map((body) => all(":scope > tr:not(.messages)", body));
  const select = element("select", {}, ...cases.map(({ label }) => element("option", {}, label)));

  const explain = (/** @type {number} */ index) => {
    if (index < 0) return;
    select.selectedIndex = index;
    one(".outline", why).replaceWith(outline(cases[index].reasons));
    for (const rows of tables) rows.forEach((row, i) => row.classList.toggle("chosen", Boolean(cases[index].rows?.includes(i))));
  };
  const [moveSlider] = all(".slider", card).map((slider) => makeSlider(slider, (count) => explain(cases.findIndex(({ replicas }) => replicas === count))));
  if (!why) return;

  const choose = (/** @type {number} */ index) => {
    explain(index);
    moveSlider?.(cases[index].replicas);
  };
  select.selectedIndex = Number(why.dataset.start);
  select.addEventListener("change", () => choose(select.selectedIndex));
  one("summary", why).after(element("label", { class: "why-choice" }, "Explain", select));
  why.addEventListener("toggle", () => explain(select.selectedIndex), { once: true });
  for (const rows of tables) {
    rows.forEach((row, i) => {
      const index = cases.findIndex((explained) => explained.rows?.includes(i));
      if (index < 0) return;
      row.classList.add("choosable");
      row.addEventListener("click", () => choose(index));
    });
  }
}
