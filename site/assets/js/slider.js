// Every row was computed by the real scheduler when the site was built. This only looks rows up.
for (const slider of all(".slider")) {
  const { places, rows } = JSON.parse(slider.dataset.sweep);
  const scale = rows.flatMap((row) => row.outcomes.flatMap((outcome) => outcome.shares ?? [])).reduce((a, b) => Math.max(a, b), 1);
  const input = element("input", { type: "range", min: 0, max: rows.length - 1, value: slider.dataset.start, "aria-label": "Try it: replicas" });
  const count = element("span", { class: "count" });
  const remark = element("p");
  const lines = places.map((place, i) => [
    element("span", { class: "label", title: place }, place),
    element("div", { class: `track p${i % 8}` }),
    element("b"),
  ]);

  const show = () => {
    const { replicas, outcomes } = rows[input.value];
    const spoken = lines.map(([label, track, figure], i) => {
      const shares = outcomes.map((outcome) => outcome.shares?.[i] ?? 0);
      const [least, most] = [Math.min(...shares), Math.max(...shares)];
      track.style.setProperty("--least", `${(100 * least) / scale}%`);
      track.style.setProperty("--most", `${(100 * most) / scale}%`);
      figure.textContent = least === most ? most : shares.join(" or ");
      return `${label.textContent} ${figure.textContent}`;
    });
    const failures = new Set(outcomes.map((outcome) => outcome.failure).filter(Boolean));
    count.textContent = `${replicas} replica${replicas === 1 ? "" : "s"}`;
    if (failures.size) remark.textContent = `Not scheduled: ${[...failures].join(" or ")}`;
    else if (outcomes.length > 1) remark.textContent = "A tie: the workload's UID decides who gets the striped part.";
    else remark.textContent = "Computed by Karmada's scheduler when this site was built.";
    input.setAttribute("aria-valuetext", `${count.textContent}: ${failures.size ? remark.textContent : spoken.join(", ")}`);
  };
  input.addEventListener("input", show);
  const shares = element("div", { class: "shares" }, ...lines.flat());
  if (places.length > 10) shares.tabIndex = 0; // it may scroll
  slider.append(element("label", {}, "Try it", input, count), shares, remark);
  show();
}
