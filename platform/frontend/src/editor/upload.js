import { isolateHistory } from "@codemirror/commands";

const PATIENCE_MS = 60_000;

/** Opens the chosen file in the editor, as one step of its history, so it can be undone. */
export function offerUpload(element, view) {
  const input = element.querySelector("input[type=file]");
  if (!input) return;
  const notice = element.querySelector("[data-upload-refused]");
  const { name } = input;
  // The form's own requests must not carry the file.
  input.removeAttribute("name");
  input.addEventListener("input", (event) => event.stopPropagation());
  input.addEventListener("change", async () => {
    const [file] = input.files;
    if (!file) return;
    const { code, refusal } = await read(input, name, file);
    input.value = "";
    notice.textContent = refusal ?? "";
    notice.hidden = !refusal;
    if (refusal) return;
    view.dispatch({
      changes: { from: 0, to: view.state.doc.length, insert: code },
      annotations: isolateHistory.of("full"),
    });
    view.focus();
  });
}

async function read({ form, dataset }, name, file) {
  if (file.size > Number(dataset.maxBytes)) return { refusal: dataset.tooLarge };
  const body = new FormData(form);
  body.set(name, file);
  body.set("do", "restore");
  try {
    const signal = AbortSignal.timeout(PATIENCE_MS);
    const response = await fetch(dataset.url, { method: "POST", body, headers: { "X-Fragment": "question" }, signal });
    const { code, refusal } = await response.json();
    if (code ?? refusal) return { code, refusal };
  } catch {
    // Offline, logged out, or a proxy's page: the same advice fits all.
  }
  return { refusal: dataset.failed };
}
