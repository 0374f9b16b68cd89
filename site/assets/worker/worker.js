// Runs the engine away from the page. The site's copy starts with Go's wasm_exec.js, which defines Go and fs.
// The first message is the engine's address, and each later one is an example as JSON.

/**
 * @typedef {{importObject: WebAssembly.Imports, run(instance: WebAssembly.Instance): Promise<void>}} GoRuntime
 * @typedef {object} Globals
 * @property {new () => GoRuntime} Go
 * @property {{writeSync(descriptor: number, bytes: Uint8Array): number}} fs
 * @property {(ask: (example: string) => void) => void} engineStarted Called by gen/cmd/wasm, as is engineAnswered.
 * @property {(answer: string) => void} engineAnswered
 */
const globals = /** @type {Globals} */ (/** @type {unknown} */ (self));

/**
 * Compiles the engine while it arrives, and keeps it once it has compiled.
 * @param {string} url
 * @param {WebAssembly.Imports} imports
 */
async function load(url, imports) {
  // A browser may refuse storage, and has none without HTTPS. Its HTTP cache is then all there is.
  const cache = await self.caches?.open(`docproof ${new URL(".", url).pathname}`).catch(() => undefined);
  const kept = await cache?.match(url);
  const response = kept ?? (await fetch(url));
  if (!response.ok || !response.body) throw new Error(`the server answered ${response.status}`);

  /** @type {Uint8Array<ArrayBuffer>[]} */
  const chunks = [];
  let loaded = 0;
  const counter = new TransformStream({
    transform(chunk, stream) {
      chunks.push(chunk);
      postMessage({ loaded: (loaded += chunk.length) });
      stream.enqueue(chunk);
    },
  });
  const module = response.body.pipeThrough(counter).pipeThrough(new DecompressionStream("gzip"));
  const { instance } = await WebAssembly.instantiateStreaming(new Response(module, { headers: { "Content-Type": "application/wasm" } }), imports);
  if (cache && !kept) {
    for (const older of await cache.keys()) await cache.delete(older);
    await cache.put(url, new Response(new Blob(chunks))).catch(() => {});
  }
  return instance;
}

self.onmessage = async ({ data: url }) => {
  // Lua can print without end. Only Go's last words are of use.
  let fatal = "";
  globals.fs.writeSync = (descriptor, bytes) => {
    if (descriptor === 2 && fatal.length < 1000) fatal += new TextDecoder().decode(bytes);
    return bytes.length;
  };
  globals.engineStarted = (ask) => {
    self.onmessage = ({ data: example }) => {
      fatal = "";
      ask(example);
    };
    postMessage({ started: true });
  };
  globals.engineAnswered = (answer) => postMessage({ answer: JSON.parse(answer) });

  const go = new globals.Go();
  /** @type {WebAssembly.Instance} */
  let instance;
  try {
    instance = await load(url, go.importObject);
  } catch (error) {
    postMessage({ failure: `The engine could not be loaded: ${error instanceof Error ? error.message : error}. Try again, or reload the page.` });
    return;
  }
  await go.run(instance).catch((error) => (fatal = String(error)));
  postMessage({ failure: fatal.includes("out of memory") ? "The example ran out of memory, and was stopped." : `The engine stopped: ${fatal.split("\n")[0]}` });
};
