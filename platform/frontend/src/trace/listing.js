import { highlightCode } from "@lezer/highlight";

import { colours } from "../editor/colours.js";
import { hangingIndent } from "../editor/spaces.js";
import { element, reveal } from "./markup.js";

/** Numbered lines of code, with one of them marked. */
export class Listing {
  #marked = [];

  constructor(list, lines, language) {
    const text = lines.join("\n").trimEnd();
    const rows = [element("code", "")];
    const putText = (piece, classes) => rows.at(-1).append(classes ? element("span", classes, piece) : piece);
    highlightCode(text, language.parser.parse(text), colours, putText, () => rows.push(element("code", "")));
    for (const row of rows) {
      row.style.setProperty("--hang", hangingIndent(row.textContent));
      list.append(element("li", "", row));
    }
    this.list = list;
  }

  /** Either line may be absent. `event` says what happens on the current one. */
  mark(current, event, justRun) {
    for (const row of this.#marked) {
      row.className = "";
      row.removeAttribute("aria-current");
    }
    const [now, before] = [current, justRun].map((line) => this.list.children[line - 1]);
    this.#marked = [now, before].filter(Boolean);
    if (before) before.className = "just-run";
    if (!now) return;
    now.className = `at-${event}`;
    now.setAttribute("aria-current", "step");
    reveal(this.list, now);
  }
}
