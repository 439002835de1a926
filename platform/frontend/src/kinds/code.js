import { isolateHistory } from "@codemirror/commands";

import { createEditor } from "../editor/editor.js";
import { markLines } from "../editor/failing-lines.js";
import { offerFullScreen } from "../editor/full-screen.js";
import { loadLanguage } from "../editor/languages.js";
import { offerUpload } from "../editor/upload.js";

export default async function enhance(element) {
  const question = element.closest(".question");
  const textarea = element.querySelector("textarea");
  const keysHelp = element.querySelector(".code-keys");
  const enlarge = element.querySelector("[data-full-screen]");
  const view = createEditor(textarea, {
    language: await loadLanguage(element.dataset.language),
    toggleFullScreen: enlarge && offerFullScreen(enlarge, element.closest(".work")),
    run() {
      question.querySelector("[data-action=run]")?.click();
      return true;
    },
    attributes: {
      "aria-labelledby": textarea.labels[0].id,
      ...(keysHelp && { "aria-describedby": keysHelp.id }),
    },
  });
  textarea.labels[0].addEventListener("click", () => view.focus());
  if (keysHelp) keysHelp.hidden = false;
  offerReset(element, view);
  offerUpload(element, view);

  const markFailures = () => markLines(view, failingLines(question));
  question.addEventListener("ardoise:judged", markFailures);
  if (question.querySelector("[data-judges-answer]")) markFailures();
}

/** A run is newer than the verdict under it. */
function failingLines(question) {
  const newest = question.querySelector(".verdict");
  return [...(newest?.querySelectorAll("[data-line]") ?? [])].map(({ dataset }) => Number(dataset.line));
}

/** Resetting is one step of the editor's history, so it can be undone. */
function offerReset(element, view) {
  const button = element.querySelector("[data-starter]");
  if (!button) return;
  button.hidden = false;
  button.addEventListener("click", () => {
    if (!confirm(button.dataset.confirm)) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: button.dataset.starter },
      annotations: isolateHistory.of("full"),
    });
    view.focus();
  });
}
