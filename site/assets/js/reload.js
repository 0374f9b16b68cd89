// The server names the build that a page came from, and sends an event after each later one.
{
  const [navigation] = /** @type {PerformanceNavigationTiming[]} */ (performance.getEntriesByType("navigation"));
  const build = navigation.serverTiming.find(({ name }) => name === "build")?.description;
  const banner = element("div", { class: "finding error banner", role: "alert", hidden: "" });
  document.body.append(banner);
  const say = (/** @type {string} */ text) => {
    banner.textContent = text;
    banner.hidden = !text;
  };
  /** @type {EventSource | undefined} */
  let events;

  // Only a visible tab listens, since browsers allow six connections to a host.
  const listen = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(`${settings.root}docproof/events`);
    events.addEventListener("message", ({ data }) => {
      /** @type {{build: string, error: string}} */
      const state = JSON.parse(data);
      say(state.error);
      // Reloading the playground would lose what was typed into it.
      if (state.build !== build && !document.querySelector(".playground")) location.reload();
    });
    events.addEventListener("error", () => say("docproof serve has stopped, so this page may be out of date. It reloads when the server is back."));
  };
  document.addEventListener("visibilitychange", listen);
  addEventListener("beforeunload", () => events?.close());
  addEventListener("pageshow", listen);
}
