import kinds from "kinds:scripts";

import { typeset } from "./maths.js";

/** Brings new markup to life: maths, and the script of each kind of answer in it. */
export async function enhance(root) {
  const answers = [...root.querySelectorAll("[data-kind]")].filter(({ dataset }) => Object.hasOwn(kinds, dataset.kind));
  const figures = root.querySelectorAll("[data-figure]:not([data-state])");
  if (figures.length) import("./figures/figure.js").then(({ showFigures }) => showFigures(figures));
  await Promise.all([
    typeset(root),
    ...answers.map(async (element) => (await kinds[element.dataset.kind]()).default(element)),
  ]);
  document.fonts.ready.then(() => letKeyboardScroll(root));
}

/** What overflows, such as a long formula on a phone, must be reachable without a pointer. */
function letKeyboardScroll(root) {
  for (const element of root.querySelectorAll(".arithmatex.display, pre, .prose table, .array")) {
    if (element.scrollWidth > element.clientWidth || element.scrollHeight > element.clientHeight + 4) element.tabIndex = 0;
  }
}
