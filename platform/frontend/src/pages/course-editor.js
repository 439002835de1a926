import { acceptFiles } from "../course-editor/files.js";
import { Preview } from "../course-editor/preview.js";
import { Problems } from "../course-editor/problems.js";
import { Saver } from "../course-editor/saver.js";
import { createSourceEditor, goToLine } from "../course-editor/source.js";

export default function start(page) {
  const words = JSON.parse(page.dataset.words);
  const form = page.querySelector("#file-form");
  const view = form && createSourceEditor(form.elements.text, page.dataset, words);
  const preview = new Preview(page, new Problems(page, view, words));
  if (view) {
    const saver = new Saver(page, form, () => preview.refresh());
    if (page.querySelector("[data-choose-file]")) acceptFiles(page, view, saver, words);
    page.querySelector("#editor-keys").hidden = false;
    const [, line] = location.hash.match(/^#L(\d+)$/) ?? [];
    if (line) goToLine(view, Number(line));
  }
  preview.refresh();
}
