// The files of this folder but theme.js are joined into one module, with this one first.

const all = (selector, within = document) => [...within.querySelectorAll(selector)];

// Strings become text nodes, so nothing from a page is ever read as HTML.
function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Scrolls a list, and never the page, until an item of it is in view.
function reveal(list, item) {
  const outer = list.getBoundingClientRect();
  const inner = item.getBoundingClientRect();
  if (inner.top < outer.top || inner.bottom > outer.bottom) list.scrollTop += inner.top - outer.top - outer.height / 2;
}
