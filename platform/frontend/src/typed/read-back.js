import { typeset } from "../maths.js";
import { askParser } from "./server.js";

const PAUSE_MS = 250;
// Half a formula is not yet an error, so a refusal waits for the typing to stop.
const REFUSAL_PAUSE_MS = 700;

/** Shows under the inputs how the answer is read. */
export function readBack(element) {
  const line = element.querySelector(".read-back");
  const inputs = [...element.querySelectorAll("input")];
  let timer;
  let edits = 0;

  function show(reading) {
    line.innerHTML = reading?.html ?? "";
    line.classList.toggle("unreadable", !reading?.is_readable);
    line.classList.remove("stale");
    typeset(line);
  }

  async function refresh() {
    const edit = edits;
    const fields = [["field", element.dataset.answerField], ...inputs.map(({ name, value }) => [name, value])];
    const reading = await askParser(element, element.dataset.readingUrl, fields);
    if (edit !== edits) return;
    if (reading?.is_readable) return show(reading);
    // Nor is a grid that is still being filled.
    if (inputs.some(({ value }) => !value.trim())) return show(null);
    timer = setTimeout(() => show(reading), REFUSAL_PAUSE_MS);
  }

  element.addEventListener("input", () => {
    edits += 1;
    line.classList.add("stale");
    clearTimeout(timer);
    timer = setTimeout(refresh, PAUSE_MS);
  });
}
