// A link carries its example in the fragment, which no server is sent: JSON, compressed with zlib, in base64url.

const examplePrefix = "#example=";
const maxLinkedBytes = 4 << 20;

/**
 * Fills in what an example leaves out, and makes text of whatever it holds.
 * @param {Partial<Example>} given
 * @returns {Example}
 */
function completeExample({ manifests = "", replicas = "", clusters = "", arguments: others = "", files = [] }) {
  return {
    manifests: String(manifests),
    replicas: String(replicas),
    clusters: String(clusters),
    arguments: String(others),
    files: files.map(({ name, text }) => ({ name: String(name), text: String(text) })),
  };
}

/** @param {Example} example */
async function linkTo(example) {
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
  let bytes = 0;
  const limit = new TransformStream({
    transform: (chunk, stream) => ((bytes += chunk.length) > maxLinkedBytes ? stream.error(new Error("too large")) : stream.enqueue(chunk)),
  });
  return completeExample(await new Response(new Blob([packed]).stream().pipeThrough(new DecompressionStream("deflate")).pipeThrough(limit)).json());
}
