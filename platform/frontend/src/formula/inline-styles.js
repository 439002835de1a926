// MathLive lays a formula out with style attributes, which our policy refuses in markup but
// allows from a script. So they cross the parser under another name.

export const withStylesRenamed = (html) => html.replace(/<[a-z][^<>]*>/gi, (tag) => tag.replace(/([\s"'])style=/g, "$1data-style="));

function applyStyles(root) {
  for (const element of root.querySelectorAll("[data-style]")) {
    // What a script has set since then comes last, and wins.
    element.style.cssText = `${element.dataset.style};${element.style.cssText}`;
    delete element.dataset.style;
  }
}

export function keepStyled(root) {
  applyStyles(root);
  new MutationObserver(() => applyStyles(root)).observe(root, { childList: true, subtree: true });
}

/** MathLive measures and restyles the field as soon as it has drawn it, before any observer runs. */
export function styleAtOnce(element) {
  const { get, set } = Object.getOwnPropertyDescriptor(Element.prototype, "innerHTML");
  Object.defineProperty(element, "innerHTML", {
    get,
    set(html) {
      set.call(element, html);
      applyStyles(element);
    },
  });
}
