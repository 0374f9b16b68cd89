// A link carries its example in the fragment, which no server is sent: JSON, compressed with zlib, in base64url.

const examplePrefix = "#example=";
const maxLinkedLength = 4 << 20;

/**
 * Fills in what an example leaves out, and makes text of whatever it holds.
 * @param {Partial<Example>} given
 * @returns {Example}
 */
function completeExample({ manifests = "", replicas = "", clusters = "", arguments: others = "", files = [], earlier = {} }) {
  return {
    manifests: String(manifests),
    replicas: String(replicas),
    clusters: String(clusters),
    arguments: String(others),
    files: files.map(({ name, text }) => ({ name: String(name), text: String(text) })),
    earlier: Object.fromEntries(Object.entries(earlier).map(([name, { manifests = "", prefilled }]) => [name, { manifests: String(manifests), prefilled: Boolean(prefilled) }])),
  };
}

/** @param {Example} example */
async function linkTo({ earlier = {}, ...fields }) {
  // A link says which fields are older than the manifests, and holds no text that the reader has deleted.
  const older = Object.keys(earlier).map((name) => [name, {}]);
  const example = older.length ? { ...fields, earlier: Object.fromEntries(older) } : fields;
  const packed = await new Response(new Blob([JSON.stringify(example)]).stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return new URL(settings.playground + examplePrefix + base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", ""), location.href).href;
}

/**
 * It throws if the link is cut short or altered, which zlib's checksum shows.
 * @param {string} fragment
 */
async function exampleIn(fragment) {
  const packed = Uint8Array.from(atob(fragment.slice(examplePrefix.length).replaceAll("-", "+").replaceAll("_", "/")), (byte) => byte.charCodeAt(0));
  // Firefox logs the error of a stream that a Response reads, even if it is caught.
  const reader = new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(new TextDecoderStream()).getReader();
  let text = "";
  for (let chunk = await reader.read(); !chunk.done; chunk = await reader.read()) {
    text += chunk.value;
    if (text.length > maxLinkedLength) throw new Error("too large");
  }
  return completeExample(JSON.parse(text));
}
