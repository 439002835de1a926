import { highlightCode } from "@lezer/highlight";

import { colours } from "../editor/colours.js";
import { loadLanguage } from "../editor/languages.js";
import { hangingIndent } from "../editor/spaces.js";
import { element } from "../trace/markup.js";

/** Colours code that the server has laid out line by line. */
export default async function (list) {
  const language = await loadLanguage(list.dataset.language);
  if (!language) return;
  const rows = [...list.querySelectorAll(":scope > li > code")];
  const text = rows.map((row) => row.textContent).join("\n");
  for (const row of rows) {
    row.style.setProperty("--hang", hangingIndent(row.textContent));
    row.replaceChildren();
  }
  let index = 0;
  const putText = (piece, classes) => rows[index].append(classes ? element("span", classes, piece) : piece);
  highlightCode(text, language.parser.parse(text), colours, putText, () => index++);
}
