const DELIMITED = /^\s*\\([([])([\s\S]*)\\[)\]]\s*$/;
const SHORT_FORMULA = 32;
const CLOSING_PUNCTUATION = /^[\u00a0\u202f]?[.,;:!?)»]+/;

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
    if (opening !== "[" && source.length <= SHORT_FORMULA) keepOnOneLine(element);
  }
}

/** With the punctuation after it, which browsers would let start the next line. */
function keepOnOneLine(formula) {
  formula.classList.add("unbroken");
  const after = formula.nextSibling;
  const [punctuation] = (after instanceof Text && after.data.match(CLOSING_PUNCTUATION)) || [];
  if (!punctuation) return;
  after.deleteData(0, punctuation.length);
  formula.append(punctuation);
}
