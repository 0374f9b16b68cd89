for (const contents of all(".contents")) {
  const narrow = matchMedia("(max-width: 75rem)");
  const fold = () => one("details", contents).toggleAttribute("open", !narrow.matches);
  narrow.addEventListener("change", fold);
  fold();

  const entries = /** @type {HTMLAnchorElement[]} */ (all("a", contents)).map((link) => ({ link, heading: document.getElementById(decodeURIComponent(link.hash.slice(1))) }));
  /** @type {HTMLElement | undefined} */
  let current;
  const follow = () => {
    const passed = entries.findLast(({ heading }) => heading?.offsetParent && heading.getBoundingClientRect().top < 120);
    const { link } = passed ?? entries[0];
    if (link === current) return;
    current?.removeAttribute("aria-current");
    current = link;
    link.setAttribute("aria-current", "location");
    reveal(contents, link);
  };
  addEventListener("scroll", follow, { passive: true });
  follow();
}
