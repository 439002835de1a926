import { askJson, notify } from "./server.js";

/** A file that is pasted, dropped or chosen is stored beside the item, and linked in its statement. */
export function acceptFiles(page, view, saver, words) {
  async function add(file, position) {
    const body = new FormData();
    body.set("csrf_token", saver.form.elements.csrf_token.value);
    body.set("file", file);
    const { address, is_image } = await askJson(page.dataset.upload, body);
    const text = view.state.doc.toString();
    // The keys at the top are no place for a paragraph.
    const statement = text.match(/^\s*---[^]*?\n---[ \t]*\n?/)?.[0].length ?? 0;
    const from = view.state.doc.lineAt(position < statement ? text.length : Math.min(position, text.length)).to;
    const [opening, label] = [`\n\n${is_image ? "!" : ""}[`, is_image ? words.image : file.name.replace(/[[\]]/g, "")];
    const anchor = from + opening.length;
    view.dispatch({ changes: { from, insert: `${opening}${label}](${address})\n` }, selection: { anchor, head: anchor + label.length }, scrollIntoView: true });
    view.focus();
  }

  async function addAll(files, position = view.state.selection.main.head) {
    for (const file of files) await add(file, position).catch((trouble) => notify(page, trouble));
  }

  function take(event, { files }, position) {
    if (!files.length) return;
    event.preventDefault();
    event.stopPropagation();
    addAll([...files], position);
  }

  // Word puts a picture of the text beside the text itself.
  view.dom.addEventListener("paste", (event) => event.clipboardData.types.includes("text/rtf") || take(event, event.clipboardData), true);
  page.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  page.addEventListener("drop", (event) => take(event, event.dataTransfer, view.posAtCoords({ x: event.clientX, y: event.clientY }) ?? undefined), true);
  const [button, input] = ["[data-choose-file]", "[data-chosen-file]"].map((selector) => page.querySelector(selector));
  button.hidden = false;
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => addAll([...input.files]).then(() => (input.value = "")));
}
