// Puts examples to the engine: in a worker where the site has one, and otherwise to docproof serve.

/**
 * @typedef {"replicas" | "clusters" | "arguments"} FieldName
 * @typedef {Partial<Record<FieldName, {manifests: string, prefilled: boolean}>>} Earlier
 * @typedef {Record<"manifests" | FieldName, string> & {files: {name: string, text: string}[], earlier?: Earlier}} Example
 * @typedef {{loaded?: number, started?: boolean, answer?: Answer, failure?: string}} EngineMessage
 * @typedef {{signal: AbortSignal, loading: (bytes: number) => void, running: () => void}} Watcher
 */

const maxRunSeconds = 10;

/**
 * The page's editors share one worker, and take turns.
 * @type {Worker | undefined}
 */
let startedWorker;
/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

/**
 * @param {string} message
 * @returns {Answer}
 */
function noAnswer(message) {
  return { failed: true, notes: [{ severity: "error", message }] };
}

/**
 * @param {Example} example
 * @param {Watcher} watcher
 * @returns {Promise<Answer>}
 */
function askEngine(example, watcher) {
  const answer = lastTurn.then(() => (settings.worker ? askWorker : askServer)(JSON.stringify(example), watcher));
  lastTurn = answer;
  return answer;
}

/**
 * Go cannot be interrupted in a browser, so an example is stopped by ending its worker.
 * @param {string} example
 * @param {Watcher} watcher
 * @returns {Promise<Answer>}
 */
function askWorker(example, { signal, loading, running }) {
  return new Promise((resolve) => {
    if (signal.aborted) return resolve(noAnswer("Stopped."));
    const worker = startedWorker ?? new Worker(settings.worker ?? "");
    let timer = 0;
    const finish = (/** @type {Answer} */ answer) => {
      clearTimeout(timer);
      signal.onabort = null;
      resolve(answer);
    };
    const stop = (/** @type {string} */ reason) => {
      worker.terminate();
      startedWorker = undefined;
      finish(noAnswer(reason));
    };
    const ask = () => {
      startedWorker = worker;
      running();
      timer = setTimeout(stop, maxRunSeconds * 1000, `The example ran for more than ${maxRunSeconds} seconds, and was stopped.`);
      worker.postMessage(example);
    };
    signal.onabort = () => stop("Stopped.");
    worker.onerror = (event) => {
      event.preventDefault();
      stop(event.message ? `The engine stopped: ${event.message}` : "The engine could not be loaded. Try again, or reload the page.");
    };
    worker.onmessage = (/** @type {MessageEvent<EngineMessage>} */ { data }) => {
      if (data.loaded) loading(data.loaded);
      if (data.started) ask();
      if (data.answer) finish(data.answer);
      if (data.failure) stop(data.failure);
    };
    if (startedWorker) return ask();
    loading(0);
    worker.postMessage(new URL(settings.module ?? "", location.href).href);
  });
}

/**
 * @param {string} body
 * @param {Watcher} watcher
 * @returns {Promise<Answer>}
 */
async function askServer(body, { signal, running }) {
  running();
  try {
    const response = await fetch(`${settings.root}docproof/explain`, { method: "POST", headers: { "Content-Type": "application/json" }, body, signal });
    return response.ok ? await response.json() : noAnswer(await response.text());
  } catch {
    return noAnswer(signal.aborted ? "Stopped." : "docproof serve is not running.");
  }
}
