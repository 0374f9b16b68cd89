// Draws the playground's answer with the markup of the templates under card/. The types mirror those of output/playground.

/**
 * @typedef {{severity: string, message: string, help?: string, line?: number, file?: string}} Note
 * @typedef {{shares: number[], failure?: string}} Bar
 * @typedef {{places: string[], counted: boolean, scale: number, tied: boolean, more: number, rows: {label: string, bars: Bar[], more: number}[]}} Chart
 * @typedef {{name: string, more: number, items: {name: string, origin: string, traits: string[] | null}[]}} InputGroup
 * @typedef {object} AnswerCard
 * @property {string} title
 * @property {string} karmada
 * @property {string} kubernetes
 * @property {string[]} [settings]
 * @property {string[]} [header]
 * @property {string[][]} [rows]
 * @property {Chart} [chart]
 * @property {Reason[]} [summary]
 * @property {InputGroup[]} inputs
 * @property {Explained[]} cases
 * @property {number} case
 * @typedef {{field?: FieldName, message: string}} Remark
 * @typedef {{failed: boolean, notes?: Note[], outdated?: Remark[], overrides?: Remark[], card?: AnswerCard}} Answer
 */

/**
 * An answer is never marked as verified, since no page states it.
 * @param {Answer} answer
 * @param {{showLine: (note: Note) => void, empty: (field: FieldName) => void}} fields
 */
function drawAnswer({ failed, notes = [], overrides = [], card }, { showLine, empty }) {
  const status = failed ? "error" : "computed";
  const head = element("div", { class: "card-head" }, element("span", { class: `status ${status}` }, element("i", { class: "icon" }), failed ? "Error" : "Computed"));
  const drawn = element("div", { class: `card ${status}`, role: "group", "aria-label": "The answer" }, head);
  const remarks = [...notes.map((note) => drawNote(note, showLine)), ...overrides.map((override) => drawOverride(override, empty))];
  if (remarks.length) drawn.append(element("ul", { class: "card-notes" }, ...remarks));
  if (!card) return drawn;

  const versions = [`Karmada ${card.karmada}`, `Kubernetes ${card.kubernetes}`, ...(card.settings ?? [])];
  head.append(element("span", { class: "card-title" }, card.title), element("span", { class: "versions" }, versions.join(" · ")));
  if (card.header && card.rows) {
    drawn.append(element("div", { class: "card-body" }, element("div", {}, drawTable(card.header, card.rows)), card.chart ? drawChart(card.chart) : ""));
  }
  if (card.summary) drawn.append(element("div", { class: "summary" }, outline(card.summary.flatMap(({ children }) => children ?? []))));
  drawn.append(drawInputs(card.inputs));
  const { reasons } = card.cases[card.case];
  if (reasons) {
    const cases = card.cases.length > 1 ? { "data-cases": JSON.stringify(card.cases), "data-start": card.case } : undefined;
    drawn.append(element("div", { class: "card-foot" }, element("details", { class: "why", ...cases }, element("summary", {}, "Why?"), outline(reasons))));
  }
  return drawn;
}

/**
 * @param {Note} note
 * @param {(note: Note) => void} showLine
 */
function drawNote(note, showLine) {
  const text = element("span", {}, note.message, note.help ? element("small", {}, note.help) : "");
  if (note.line) text.prepend(linkButton(note.file ? `${note.file}, line ${note.line}` : `Line ${note.line}`, () => showLine(note)), ": ");
  return element("li", { class: note.severity }, element("i", { class: "icon" }), text);
}

/**
 * @param {Remark} override
 * @param {(field: FieldName) => void} empty
 */
function drawOverride({ field, message }, empty) {
  const text = element("span", {}, message);
  if (field) text.append(" ", linkButton("Follow the manifests", () => empty(field)));
  return element("li", { class: "warning override" }, element("i", { class: "icon" }), text);
}

/**
 * @param {string[]} header
 * @param {string[][]} rows
 */
function drawTable(header, rows) {
  const row = (/** @type {"th" | "td"} */ tag, /** @type {string[]} */ cells) => element("tr", {}, ...cells.map((cell) => element(tag, {}, cell)));
  const table = element("table", { class: "actual" }, element("thead", {}, row("th", header)), element("tbody", {}, ...rows.map((cells) => row("td", cells))));
  return element("div", { class: "table", tabindex: 0 }, table);
}

/** @param {Chart} chart */
function drawChart({ places, counted, rows, scale, tied, more }) {
  const drawBar = (/** @type {Bar} */ { shares, failure }) => {
    const parts = shares.map((share, i) => (share ? element("span", { class: `p${i % 8}`, style: `--share:${share}`, title: places[i] }, counted ? String(share) : places[i]) : ""));
    return element("div", { class: "bar" }, ...parts, failure ? element("em", { title: failure }, "fails") : "");
  };
  const lines = rows.flatMap(({ label, bars, more }) => [
    element("span", { class: "label", title: label }, label),
    element("div", { class: bars.length > 1 ? "bars tie" : "bars" }, ...bars.map(drawBar), more ? element("small", {}, `and ${more} more`) : ""),
  ]);
  return element(
    "div",
    { class: "chart", role: "img", "aria-label": "The table as a bar chart" },
    element("div", { class: "legend" }, ...places.map((place, i) => element("span", { class: `p${i % 8}` }, place))),
    element("div", { class: "rows", style: `--scale:${scale}` }, ...lines),
    more ? element("p", {}, `The table has ${more} more rows.`) : "",
    tied ? element("p", {}, "Bracketed bars are a tie: any one of them can happen.") : "",
  );
}

/** @param {InputGroup[]} groups */
function drawInputs(groups) {
  /** @type {Record<string, string>} */
  const origins = { assumed: "assumed", completed: "partly assumed" };
  const drawn = groups.map(({ name, items, more }) => {
    const inputs = items.map(({ name, origin, traits }) =>
      element("span", { class: `input ${origin}` }, element("b", {}, name), ` ${(traits ?? []).join(", ")} `, origins[origin] ? element("em", {}, origins[origin]) : ""),
    );
    return element("div", {}, element("dt", {}, name), element("dd", {}, ...inputs, more ? element("span", {}, `and ${more} more`) : ""));
  });
  return element("dl", { class: "inputs" }, ...drawn);
}
