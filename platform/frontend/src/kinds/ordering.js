import Sortable from "sortablejs";

// On a touch screen, a swipe over a step's text must still scroll the page.
const HOLD_MS = 200;
const ARROWS = { ArrowUp: "up", ArrowDown: "down" };

/** Dragging and buttons stand in for each step's list of positions, which stays the form's input. */
export default function enhance(element) {
  const list = element.querySelector(".steps");
  const changed = (step) => {
    renumber(list);
    announce(element.querySelector("[role=status]"), step);
    list.dispatchEvent(new Event("input", { bubbles: true }));
  };
  for (const node of element.querySelectorAll("[data-with-script], [data-without-script]")) node.hidden = !node.hidden;
  element.classList.add("draggable");
  renumber(list);
  allowButtons(list, changed);
  allowDragging(list, changed);
}

function allowButtons(list, changed) {
  const act = (event, action) => {
    const step = event.target.closest(".step-buttons")?.closest(".step");
    if (!step || !action) return;
    event.preventDefault();
    // The neighbour is what moves: taking the step out of the page would lose the focus.
    if (action === "up" && step.previousElementSibling) step.after(step.previousElementSibling);
    if (action === "down" && step.nextElementSibling) step.before(step.nextElementSibling);
    if (action === "out") step.classList.toggle("left-out");
    step.scrollIntoView({ block: "nearest" });
    changed(step);
  };
  list.addEventListener("click", (event) => act(event, event.target.closest("button")?.dataset.step));
  list.addEventListener("keydown", (event) => act(event, ARROWS[event.key]));
}

function allowDragging(list, changed) {
  const sortable = new Sortable(list, {
    animation: matchMedia("(prefers-reduced-motion)").matches ? 0 : 150,
    forceFallback: true,
    fallbackTolerance: 3,
    filter: "button, a",
    preventOnFilter: false,
    delayOnTouchOnly: true,
    touchStartThreshold: 6,
    onEnd: ({ item }) => changed(item),
  });
  const chooseDelay = ({ target }) => sortable.option("delay", target.closest(".step-rank") ? 0 : HOLD_MS);
  list.addEventListener("pointerdown", chooseDelay, { capture: true });
}

function renumber(list) {
  let rank = 0;
  for (const step of list.children) {
    const isOut = step.matches(".left-out") && step.querySelector("[data-step=out]") !== null;
    step.classList.toggle("left-out", isOut);
    step.querySelector("select").value = isOut ? "" : ++rank;
    step.querySelector(".step-rank").textContent = isOut ? "–" : rank;
    step.querySelector("[data-step=up]").setAttribute("aria-disabled", !step.previousElementSibling);
    step.querySelector("[data-step=down]").setAttribute("aria-disabled", !step.nextElementSibling);
    step.querySelector("[data-step=out]")?.setAttribute("aria-pressed", isOut);
  }
}

function announce(status, step) {
  const fields = {
    step: spoken(step.querySelector(".entry")),
    rank: step.querySelector("select").value,
    total: step.parentElement.querySelectorAll(".step:not(.left-out)").length,
  };
  const template = fields.rank ? status.dataset.placed : status.dataset.leftOut;
  status.textContent = template.replace(/\{(\w+)\}/g, (_, name) => fields[name]);
}

function spoken(entry) {
  return entry.getAttribute("aria-label") || entry.textContent.trim() || entry.querySelector("img")?.alt;
}
