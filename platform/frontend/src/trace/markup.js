/** Whatever a trace holds goes in as text, never as markup. */
export function element(tag, className, ...children) {
  const made = Object.assign(document.createElement(tag), { className });
  made.append(...children);
  return made;
}

/** The pieces of a sentence, with each {name} replaced by its text or element. */
export const fill = (sentence, values) => sentence.split(/\{(\w+)\}/).map((piece, index) => (index % 2 ? values[piece] : piece));

/** Scrolls `box` alone: `scrollIntoView` would move the page, and the buttons with it. */
export function reveal(box, child) {
  const [outer, inner] = [box, child].map((each) => each.getBoundingClientRect());
  if (inner.top >= outer.top && inner.bottom <= outer.bottom) return;
  box.scrollTop += inner.top - outer.top - Math.max(0, outer.height - inner.height) / 2;
}
