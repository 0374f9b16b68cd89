// The fields of an example.

let fieldsMade = 0;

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
  return { field, control };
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

/** @param {Example} example */
function makeFields(example) {
  const manifests = makeField("Manifests", example.manifests, { least: 8, most: 20 });
  const replicas = makeField("Replicas", example.replicas, { placeholder: "the workload's own", hint: "5, or 1, 2, 9, or 1..6" });
  const clusters = makeField("Clusters", example.clusters, { placeholder: "from the manifests", hint: "east, west, or a line each: east: {cpu: 4, region: eu}" });
  const others = makeField("Arguments", example.arguments.trimEnd(), { least: 2, placeholder: "steps: [{scale: 9}]\ngates: {Failover: true}" });
  const files = new Map(example.files.map(({ name, text }) => [name, makeField(name, text, {})]));
  const more = element("details", {}, element("summary", {}, "Steps and settings"), others.field, ...Array.from(files.values(), ({ field }) => field));
  more.open = example.arguments !== "";

  return {
    elements: [manifests.field, element("div", { class: "fields" }, replicas.field, clusters.field), more],
    /** @returns {Example} */
    read: () => ({
      manifests: manifests.control.value,
      replicas: replicas.control.value,
      clusters: clusters.control.value,
      arguments: others.control.value,
      files: Array.from(files, ([name, { control }]) => ({ name, text: control.value })),
    }),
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
