import { readBack } from "./read-back.js";
import { askParser } from "./server.js";

/** A grid of boxes: read-back, paste, and the up and down arrows. */
export function enhanceGrid(element) {
  const rows = [...element.querySelectorAll(".boxes-row")].map((row) => [...row.querySelectorAll("input")]);
  readBack(element);
  for (const [row, boxes] of rows.entries()) {
    for (const [column, box] of boxes.entries()) {
      box.addEventListener("keydown", (event) => moveFocus(event, rows, row, column));
      if (!box.readOnly) box.addEventListener("paste", (event) => paste(event, element, rows, row, column));
    }
  }
}

function moveFocus(event, rows, row, column) {
  const next = rows[row + { ArrowUp: -1, ArrowDown: 1 }[event.key]]?.[column];
  if (!next) return;
  event.preventDefault();
  next.focus();
  next.select();
}

/** The browser pastes as usual, so nothing is lost offline; the text is then spread if it can be. */
async function paste({ clipboardData, target }, element, rows, row, column) {
  const text = clipboardData.getData("text/plain").trim();
  if (!mayHoldSeveral(text)) return;
  let edits = 0;
  const count = () => (edits += 1);
  element.addEventListener("input", count);
  const whole = await askParser(element, element.dataset.pasteUrl, [["text", text]]);
  element.removeEventListener("input", count);
  // The paste is itself one edit. Any more, and the student has moved on.
  if (edits > 1) return;
  const filling = whole?.boxes ? rows.flat().map((box, index) => [box, whole.boxes[index]]) : cells(text, rows, row, column);
  if (!filling.length) return;
  for (const [box, value] of filling) box.value = value;
  target.dispatchEvent(new Event("input", { bubbles: true }));
}

/** A lone `0,8` or `1 200` belongs in the box where it was pasted. */
function mayHoldSeveral(text) {
  return /[\s;([]|\.\d*,|,.*[,.]|\\begin/.test(text) && !/^[-−]?\d{1,3}([ \u00a0\u202f]\d{3})+([.,]\d+)?$/.test(text);
}

/** Part of a spreadsheet, such as one row, laid from this box onwards if it fits. */
function cells(text, rows, row, column) {
  const filling = text
    .split(/\r?\n/)
    .flatMap((line, down) => line.split("\t").map((value, across) => [rows[row + down]?.[column + across], value.trim()]));
  return filling.length > 1 && filling.every(([box]) => box) ? filling : [];
}
