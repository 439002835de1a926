const DELIMITED = /^\s*\\([([])([\s\S]*)\\[)\]]\s*$/;

/** Typesets the formulas under `root`. KaTeX is fetched only by a page that has one. */
export async function typeset(root) {
  if (!root.querySelector(".arithmatex")) return;
  const { default: katex } = await import("katex");
  for (const element of root.querySelectorAll(".arithmatex:not([data-typeset])")) {
    const [, opening, source = element.textContent] = element.textContent.match(DELIMITED) ?? [];
    element.dataset.typeset = "";
    element.classList.toggle("display", opening === "[");
    // `render` builds nodes; `renderToString` would emit style attributes, which our CSP refuses.
    katex.render(source, element, { displayMode: opening === "[", throwOnError: false, strict: false, errorColor: "var(--wrong)" });
  }
}
