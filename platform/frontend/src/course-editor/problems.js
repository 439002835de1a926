import { setDiagnostics } from "@codemirror/lint";

import { goToLine } from "./source.js";

/** Marks each problem on its line, and lists them under the editor. */
export class Problems {
  #shown = "[]";

  constructor(page, view, words) {
    Object.assign(this, { page, view, words, list: page.querySelector("[data-problems]") });
  }

  show(problems) {
    if (!this.view) return;
    const { state } = this.view;
    const marks = problems.filter(({ file }) => file === this.page.dataset.path).map(({ line, text, is_warning }) => {
      const { from, to } = state.doc.line(Math.min(line, state.doc.lines));
      return { from, to, message: text, severity: is_warning ? "warning" : "error" };
    });
    this.view.dispatch(setDiagnostics(state, marks));
    // A screen reader would read the same list again after each key.
    if (this.#shown !== (this.#shown = JSON.stringify(problems))) this.list.replaceChildren(...problems.map((each) => this.#row(each)));
  }

  #row({ file, line, text, is_warning }) {
    const make = (tag, properties, ...children) => {
      const element = Object.assign(document.createElement(tag), properties);
      element.append(...children);
      return element;
    };
    const isHere = file === this.page.dataset.path;
    const address = file.split("/").map(encodeURIComponent).join("/");
    const href = `${this.page.dataset.fileUrl.replace(/_(?=\?|$)/, () => address)}#L${line}`;
    const link = make("a", { href }, `${isHere ? "" : `${file}, `}${this.words.line.replace("#", line)}`);
    if (isHere) link.addEventListener("click", (event) => (event.preventDefault(), goToLine(this.view, line)));
    const place = make("p", { lang: document.documentElement.lang }, make("strong", {}, is_warning ? this.words.warning : this.words.error), " · ", link);
    return make("li", { className: is_warning ? "warning" : "" }, place, make("p", { lang: "en" }, text));
  }
}
