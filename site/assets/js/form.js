// The fields of an example.

let fieldsMade = 0;

/**
 * @param {string} text
 * @param {() => void} clicked
 */
function linkButton(text, clicked) {
  const button = element("button", { type: "button", class: "link" }, text);
  button.addEventListener("click", clicked);
  return button;
}

/**
 * @param {string} label
 * @param {string} text
 * @param {{hint?: string, placeholder?: string, least?: number, most?: number}} options Least and most count rows.
 */
function makeField(label, text, { hint = "", placeholder = "", least = 1, most = 10 }) {
  const id = `field-${++fieldsMade}`;
  const control = element("textarea", { id, placeholder, spellcheck: "false", autocapitalize: "off", autocorrect: "off", autocomplete: "off", wrap: "off" });
  const fit = () => (control.rows = Math.min(Math.max(control.value.split("\n").length, least), most));
  control.value = text;
  control.addEventListener("input", fit);
  control.addEventListener("keydown", keepIndent);
  fit();
  const field = element("div", { class: "field" }, element("label", { for: id }, label), control);
  if (hint) {
    control.setAttribute("aria-describedby", `${id}-hint`);
    field.append(element("small", { id: `${id}-hint` }, hint));
  }
  return { field, control, fit };
}

/**
 * Starts a new line under the text of the one above. Tab is left alone, since keyboards need it to move on.
 * @this {HTMLTextAreaElement}
 * @param {KeyboardEvent} event
 */
function keepIndent(event) {
  if (event.key !== "Enter" || event.isComposing || event.ctrlKey || event.metaKey) return;
  const before = this.value.slice(0, this.selectionStart);
  const indent = before.slice(before.lastIndexOf("\n") + 1).search(/[^ ]|$/);
  // No other call can be undone.
  if (document.execCommand("insertText", false, `\n${" ".repeat(indent)}`)) event.preventDefault();
}

/**
 * Makes a field one that can override the manifests. It knows which manifests it was written for, so that the engine
 * can tell whether they have said otherwise since.
 * @param {ReturnType<typeof makeField>} made
 * @param {HTMLTextAreaElement} manifests
 * @param {Earlier[FieldName]} earlier
 */
function overriding({ field, control, fit }, manifests, earlier = { manifests: manifests.value, prefilled: true }) {
  const notice = element("small", { class: "emptied", "aria-live": "polite" });
  field.append(notice);
  control.addEventListener("input", () => {
    earlier = { manifests: manifests.value, prefilled: false };
    notice.replaceChildren();
  });
  const type = (/** @type {string} */ text) => {
    control.value = text;
    control.dispatchEvent(new Event("input", { bubbles: true }));
    control.focus();
  };
  return {
    field,
    control,
    type,
    earlier: () => (control.value && earlier.manifests !== manifests.value ? earlier : undefined),
    confirm: () => (earlier = { ...earlier, manifests: manifests.value }),
    /**
     * @param {string} why
     * @param {() => void} restored
     */
    takeOut(why, restored) {
      const text = control.value;
      control.value = "";
      fit();
      const putBack = () => {
        restored();
        type(text);
      };
      notice.replaceChildren(`${why} `, linkButton("Put it back", putBack));
    },
  };
}

/** @param {Example} example */
function makeFields(example) {
  const manifests = makeField("Manifests", example.manifests, { least: 8, most: 20 });
  const over = (/** @type {FieldName} */ name, /** @type {ReturnType<typeof makeField>} */ made) => overriding(made, manifests.control, example.earlier?.[name]);
  const named = {
    replicas: over("replicas", makeField("Replicas", example.replicas, { placeholder: "the workload's own", hint: "5, or 1, 2, 9, or 1..6" })),
    clusters: over("clusters", makeField("Clusters", example.clusters, { placeholder: "from the manifests", hint: "east, west, or a line each: east: {cpu: 4, region: eu}" })),
    arguments: over("arguments", makeField("Arguments", example.arguments.trimEnd(), { least: 2, placeholder: "steps: [{scale: 9}]\ngates: {Failover: true}" })),
  };
  const files = new Map(example.files.map(({ name, text }) => [name, makeField(name, text, {})]));
  const fileFields = element("div", {}, ...Array.from(files.values(), ({ field }) => field));
  const more = element("details", {}, element("summary", {}, "Steps and settings"), named.arguments.field, fileFields);
  more.open = example.arguments !== "";

  return {
    elements: [manifests.field, element("div", { class: "fields" }, named.replicas.field, named.clusters.field), more],
    /** @returns {Example} */
    read: () => ({
      manifests: manifests.control.value,
      replicas: named.replicas.control.value,
      clusters: named.clusters.control.value,
      arguments: named.arguments.control.value,
      files: fileFields.hidden ? [] : Array.from(files, ([name, { control }]) => ({ name, text: control.value })),
      earlier: Object.fromEntries(Object.entries(named).flatMap(([name, { earlier }]) => (earlier() ? [[name, earlier()]] : []))),
    }),
    /** @param {FieldName} name */
    empty: (name) => named[name].type(""),
    /**
     * Brings the fields in line with the answer that they gave.
     * @param {Answer} answer
     */
    follow({ outdated = [], card }) {
      for (const { field = "arguments", message } of outdated) {
        // The files are there for the steps, and go with them.
        const hideFiles = (/** @type {boolean} */ hidden) => field === "arguments" && (fileFields.hidden = hidden);
        hideFiles(true);
        named[field].takeOut(message, () => hideFiles(false));
      }
      if (card) Object.values(named).forEach(({ confirm }) => confirm());
    },
    /** @param {Note} note */
    showLine({ file = "", line = 1 }) {
      const { control } = files.get(file) ?? manifests;
      const lines = control.value.split("\n");
      const start = lines.slice(0, line - 1).reduce((sum, text) => sum + text.length + 1, 0);
      more.open ||= files.has(file);
      control.focus();
      control.setSelectionRange(start, start + (lines[line - 1] ?? "").length);
      control.scrollTop = (control.scrollHeight * line) / lines.length - control.clientHeight / 2;
    },
  };
}
