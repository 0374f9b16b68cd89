// The server names the build that a page came from, and sends an event after each later one.
{
  const build = performance.getEntriesByType("navigation")[0].serverTiming.find(({ name }) => name === "build")?.description;
  const banner = element("div", { class: "finding error banner", role: "alert", hidden: "" });
  document.body.append(banner);
  let events;

  // Only a visible tab listens, since browsers allow six connections to a host.
  const listen = () => {
    events?.close();
    if (document.hidden) return;
    events = new EventSource(new URL("events", import.meta.url));
    events.addEventListener("message", ({ data }) => {
      const state = JSON.parse(data);
      banner.textContent = state.error;
      banner.hidden = !state.error;
      // Reloading the playground would lose what was typed into it.
      if (state.build !== build && !document.querySelector(".playground")) location.reload();
    });
  };
  document.addEventListener("visibilitychange", listen);
  listen();
}
