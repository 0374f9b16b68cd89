// The server names the build that a page came from, and sends an event after each later one.
{
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const build = navigation.serverTiming.find(({ name }) => name === "build")?.description;
  const banner = element("div", { class: "finding error banner", role: "alert", hidden: "" });
  document.body.append(banner);
  const say = (/** @type {string} */ text) => {
    if (banner.textContent !== text) banner.textContent = text;
    banner.hidden = !text;
  };

  // A page that may differ from its file vouches for nothing. It reloads once it can be trusted again.
  let withdrawn = false;
  const withdrawMarks = () => {
    withdrawn = true;
    const marks = (/** @type {string} */ selector) => all(`main :is(${selector}):not(.answer *)`);
    for (const summary of marks(".tally, .totals")) summary.remove();
    for (const status of marks(".status")) status.replaceChildren(element("i", { class: "icon" }), "Out of date");
    for (const hint of marks(".hint")) hint.setAttribute("aria-label", "Out of date");
    for (const status of ["verified", "verified-in-part", "computed", "admitted", "partial"]) marks(`.${status}`).forEach(({ classList }) => classList.replace(status, "unchecked"));
  };

  /** @param {MessageEvent<string>} event */
  const follow = ({ data }) => {
    /** @type {{build: string, error: string, stale: boolean}} */
    const state = JSON.parse(data);
    say(state.error);
    if (state.stale) withdrawMarks();
    else if (state.build !== build || withdrawn) location.reload();
  };

  /** @type {EventSource | undefined} */
  let events;
  let misses = 0;
  const maxMisses = 4;
  // A browser may close the connection with no event, as for a link that turns out to be a download. So it is polled.
  const listen = () => {
    // Only a visible tab listens, since browsers allow six connections to a host.
    if (document.hidden) events?.close();
    misses = document.hidden || events?.readyState === EventSource.OPEN ? 0 : misses + 1;
    if (misses > maxMisses) {
      say("docproof serve has stopped, so this page may be out of date. It reloads when the server is back.");
      withdrawMarks();
    }
    if (document.hidden || (events && events.readyState !== EventSource.CLOSED)) return;
    events = new EventSource(`${settings.root}docproof/events`);
    events.addEventListener("message", follow);
  };
  document.addEventListener("visibilitychange", listen);
  addEventListener("pageshow", listen);
  addEventListener("pagehide", () => events?.close());
  setInterval(listen, 500);
}
