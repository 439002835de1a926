import { Question } from "../question/question.js";
import { Trouble } from "../question/server.js";

// An upload takes as long as it needs, but not once nothing moves.
const STALL_MS = 120_000;
const A_DAY_MS = 86_400_000;

/** Sends a file to the draft as soon as it is chosen, so that an exam's end finds it there. */
export default function (box) {
  const input = box.querySelector("[type=file]");
  const question = Question.around(box);
  if (!input || !question?.form) return;
  // Saves send the rest of the form, and no file.
  input.removeAttribute("name");
  input.addEventListener("input", (event) => event.stopPropagation());
  input.addEventListener("change", () => input.files.length && upload(question, box, input));
  for (const button of box.querySelectorAll("[data-remove]")) {
    button.hidden = false;
    button.addEventListener("click", () => {
      button.closest("li").remove();
      question.edited();
      question.inTurn(() => attach(question));
    });
  }
}

async function upload(question, box, input) {
  const files = [...input.files];
  const size = files.reduce((sum, file) => sum + file.size, 0);
  if (size > box.dataset.maxBytes) {
    const megabytes = (Math.ceil(size / 10_000) / 100).toLocaleString(document.documentElement.lang);
    input.value = "";
    question.element.querySelector(".verdict.unread")?.remove();
    return question.notify(new Trouble("refused", input.dataset.tooLarge.replace("{size}", megabytes)));
  }
  const sending = box.querySelector(".sending");
  const controls = [input, ...box.querySelectorAll("button")];
  const over = new AbortController();
  let pressed = null;
  // A submission waits for its file, and is dropped with it.
  const hold = (event) => {
    event.preventDefault();
    event.stopPropagation();
    pressed = event.submitter;
    question.element.setAttribute("aria-busy", "true");
  };
  question.element.addEventListener("submit", hold, { capture: true, signal: over.signal });
  addEventListener("beforeunload", (event) => event.preventDefault(), { signal: over.signal });
  question.notify(null);
  sending.hidden = false;
  for (const control of controls) control.disabled = true;
  let isTaken = false;
  await question.inTurn(async () => {
    await question.draft?.saveNow();
    try {
      await attach(question, { patience: A_DAY_MS, send: sender(files, sending.querySelector("progress")) });
    } catch (trouble) {
      throw trouble.notice === "offline" ? new Trouble("refused", input.dataset.failed) : trouble;
    }
    isTaken = !question.element.querySelector(".verdict.unread");
  });
  over.abort();
  question.element.removeAttribute("aria-busy");
  input.value = "";
  sending.hidden = true;
  for (const control of controls) control.disabled = false;
  if (isTaken && pressed?.isConnected) question.form.requestSubmit(pressed);
}

async function attach(question, options) {
  try {
    await question.post("attach", options);
  } catch (trouble) {
    // The files are stored, and the student may yet choose this page's list.
    if (trouble.notice === "conflict") await question.swap(trouble.reply.markup, ["answer"]);
    throw trouble;
  }
  const refusal = question.element.querySelector(".verdict.unread");
  if (document.activeElement === document.body) question.element.querySelector("[type=file]")?.focus();
  if (refusal) question.present(refusal);
  else question.element.querySelector("[data-announcer]").textContent = question.element.querySelector(".file-list")?.innerText ?? "";
}

/** As `fetch`, with the files added to the form. Only XMLHttpRequest tells how much has gone. */
function sender(files, bar) {
  return (url, { body: fields, headers }) =>
    new Promise((resolve, reject) => {
      const [request, body] = [new XMLHttpRequest(), new FormData()];
      for (const [name, value] of fields) body.append(name, value);
      for (const file of files) body.append("file", file);
      let timer;
      const wait = () => {
        clearTimeout(timer);
        timer = setTimeout(() => request.abort(), STALL_MS);
      };
      request.upload.onprogress = ({ loaded, total }) => {
        bar.value = loaded / total;
        wait();
      };
      request.onloadend = () => {
        clearTimeout(timer);
        const { status, responseText } = request;
        if (!status) return reject(new Error("No reply"));
        resolve({ status, ok: status < 300, headers: { get: (name) => request.getResponseHeader(name) }, text: () => responseText });
      };
      request.open("POST", url);
      for (const [name, value] of Object.entries(headers)) request.setRequestHeader(name, value);
      request.send(body);
      wait();
    });
}
