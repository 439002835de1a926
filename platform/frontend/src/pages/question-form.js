import { Preview } from "../course-editor/preview.js";
import { Saver } from "../course-editor/saver.js";
import { askJson, notify } from "../course-editor/server.js";

export default function start(page) {
  const form = page.querySelector("#file-form");
  const changed = () => form.dispatchEvent(new Event("input"));
  // The saver tells by this field whether anything is unsaved.
  form.addEventListener("input", () => (form.elements.text.value = Number(form.elements.text.value) + 1));
  // Enter would press Publish.
  form.addEventListener("keydown", (event) => event.key === "Enter" && event.target.matches("input") && event.preventDefault());
  const preview = new Preview(page, { show: (problems) => showProblems(form, problems) });
  new Saver(page, form, () => preview.refresh());
  for (const rows of form.querySelectorAll("[data-rows]")) allowRows(rows, changed);
  allowFiles(page, form, changed);
  preview.refresh();
}

function allowRows(rows, changed) {
  const [list, add] = [rows.querySelector("ul"), rows.querySelector("[data-add]")];
  const showButtons = () => rows.querySelectorAll("button").forEach((button) => (button.hidden = false));
  let added = 0;
  add.addEventListener("click", () => {
    const row = rows.querySelector("template").content.firstElementChild.cloneNode(true);
    const key = `new${(added += 1)}`;
    for (const field of row.querySelectorAll("[name]")) field.name = field.name.replace("-new-", `-${key}-`);
    row.querySelector("[type=hidden]").value = key;
    list.append(row);
    showButtons();
    row.querySelector("textarea").focus();
  });
  list.addEventListener("click", ({ target }) => {
    if (!target.matches("[data-remove]")) return;
    target.closest("li").remove();
    add.focus();
    changed();
  });
  showButtons();
}

function allowFiles(page, form, changed) {
  const [button, input] = ["[data-choose-file]", "[data-chosen-file]"].map((selector) => form.querySelector(selector));
  const { statement } = form.elements;
  async function add(file) {
    const body = new FormData();
    body.set("csrf_token", form.elements.csrf_token.value);
    body.set("file", file);
    const { address, is_image } = await askJson(page.dataset.upload, body);
    const label = is_image ? JSON.parse(page.dataset.words).image : file.name.replace(/[[\]]/g, "");
    const before = `${statement.value.trimEnd()}\n\n${is_image ? "!" : ""}[`;
    statement.value = `${before}${label}](${address})`;
    statement.focus();
    statement.setSelectionRange(before.length, before.length + label.length);
    changed();
  }
  async function addAll(files) {
    for (const file of files) await add(file).catch((trouble) => notify(page, trouble));
  }
  function take(event, { files, types }) {
    // Word puts a picture of the text beside the text itself.
    if (!files.length || types.includes("text/rtf")) return;
    event.preventDefault();
    addAll([...files]);
  }
  button.hidden = false;
  button.addEventListener("click", () => input.click());
  input.addEventListener("change", () => addAll([...input.files]).then(() => (input.value = "")));
  statement.addEventListener("paste", (event) => take(event, event.clipboardData));
  page.addEventListener("dragover", (event) => event.dataTransfer.types.includes("Files") && event.preventDefault());
  page.addEventListener("drop", (event) => take(event, event.dataTransfer));
}

/** The check speaks of the file's keys, so what is merely unfinished is said in the form's words. */
function showProblems(form, problems) {
  const advice = problems.length ? unfinished(form) : undefined;
  for (const notice of form.querySelectorAll("[data-advice]")) notice.hidden = notice.dataset.advice !== advice;
  const list = form.querySelector("[data-problems]");
  const rows = (advice ? [] : problems).map(({ text, is_warning }) => Object.assign(document.createElement("li"), { textContent: text, className: is_warning ? "warning" : "" }));
  if (list.textContent !== rows.map((row) => row.textContent).join("")) list.replaceChildren(...rows);
}

function unfinished(form) {
  const all = (selector) => [...form.querySelectorAll(selector)];
  const isFilled = (field) => field.value.trim() !== "";
  const options = all("[data-rows=options] li").filter((row) => isFilled(row.querySelector("textarea")));
  if (!isFilled(form.elements.statement)) return "statement";
  if (form.querySelector("[data-rows=options]")) {
    return options.length < 2 || !options.some((row) => row.querySelector(":checked")) ? "options" : undefined;
  }
  if (!all("#form-answer, [data-rows=answer] textarea").some(isFilled)) return "answer";
  const isHalfDone = (row) => [...row.querySelectorAll("textarea")].filter(isFilled).length === 1;
  return all("[data-rows=mistakes] li").some(isHalfDone) ? "mistakes" : undefined;
}
