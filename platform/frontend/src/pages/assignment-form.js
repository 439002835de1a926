import Sortable from "sortablejs";

const ARROWS = { ArrowUp: "up", ArrowDown: "down" };

export default function start(form) {
  const [top, spare] = [form.querySelector(".entries"), form.querySelector("[data-spare]")];
  const fresh = (name) => form.querySelector(`[data-new-${name}]`).content.firstElementChild.cloneNode(true);
  const changed = (row) => {
    const entries = read(top);
    form.elements.items.value = JSON.stringify(entries);
    const listed = new Set(entries.flatMap((entry) => entry.choices?.flat() ?? entry));
    for (const option of spare.options) option.hidden = option.disabled = listed.has(option.value);
    if (row?.isConnected) announce(form.querySelector("[data-placed]"), row);
  };
  const act = (event, action) => {
    const button = event.target.closest("[data-do]");
    if (!button || !action) return;
    event.preventDefault();
    const row = button.closest("li");
    if (action === "remove") remove(row, spare);
    else move(row, action === "up");
    if (row.isConnected) button.focus();
    changed(row);
  };
  top.addEventListener("click", (event) => act(event, event.target.dataset.do));
  top.addEventListener("keydown", (event) => act(event, ARROWS[event.key]));
  top.addEventListener("input", () => changed());
  form.querySelector("[data-add-item]").addEventListener("click", () => {
    if (!spare.value) return spare.focus();
    // Whoever has just made a pool is filling it.
    const list = top.querySelector(":scope > .pool[data-origin=null]:last-child [data-list]") ?? top;
    const row = list.appendChild(fresh("item"));
    row.dataset.entry = JSON.stringify(spare.value);
    row.querySelector(".entry-title").textContent = spare.selectedOptions[0].dataset.title;
    spare.value = "";
    changed(row);
  });
  form.querySelector("[data-add-pool]").addEventListener("click", () => {
    const row = top.appendChild(fresh("pool"));
    allowDragging(row.querySelector("[data-list]"), changed);
    row.querySelector("[data-draw]").focus();
    changed(row);
  });
  for (const list of form.querySelectorAll("[data-list]")) allowDragging(list, changed);
  form.addEventListener("change", ({ target }) => target.name === "mode" && showFieldsOfMode(form));
  showFieldsOfMode(form);
  changed();
}

function read(list) {
  return [...list.children].map((row) => {
    if (row.dataset.entry) return JSON.parse(row.dataset.entry);
    const [draw, points] = ["draw", "points"].map((name) => row.querySelector(`[data-${name}]`).value);
    return { origin: JSON.parse(row.dataset.origin), draw, points, choices: read(row.querySelector("[data-list]")) };
  });
}

/** One step. An item enters the pool that it meets, and leaves it at the other end. */
function move(row, isUp) {
  const neighbour = isUp ? row.previousElementSibling : row.nextElementSibling;
  const inner = !row.matches(".pool") && neighbour?.querySelector("[data-list]");
  const passed = neighbour ?? (row.matches("[data-pool-only]") ? null : row.parentElement.closest(".pool"));
  if (inner) inner[isUp ? "append" : "prepend"](row);
  else passed?.[isUp ? "before" : "after"](row);
}

/** A pool leaves its items in its place. */
function remove(row, fallback) {
  const neighbour = row.nextElementSibling ?? row.previousElementSibling;
  row.replaceWith(...row.querySelectorAll("li:not([data-pool-only])"));
  (neighbour?.querySelector("[data-do=up]") ?? fallback).focus();
}

function allowDragging(list, changed) {
  const refused = list.closest(".pool") ? ".pool" : "[data-pool-only]";
  new Sortable(list, {
    group: { name: "items", put: (_to, _from, row) => !row.matches(refused) },
    // Elsewhere on a row, a finger must still scroll the page.
    handle: matchMedia("(pointer: coarse)").matches ? ".grip" : ".grip, .entry-title",
    animation: matchMedia("(prefers-reduced-motion)").matches ? 0 : 150,
    forceFallback: true,
    fallbackOnBody: true,
    swapThreshold: 0.65,
    onEnd: ({ item }) => changed(item),
  });
}

function announce(status, row) {
  const rows = [...row.parentElement.children];
  const place = status.dataset.placed.replace("{rank}", rows.indexOf(row) + 1).replace("{total}", rows.length);
  const pool = row.parentElement.closest(".pool") ? [status.dataset.inPool] : [];
  status.textContent = [row.querySelector(".entry-title").textContent.trim(), ...pool, place].join(". ");
}

/** A field that holds something stays on show, since it is saved. */
function showFieldsOfMode(form) {
  for (const field of form.querySelectorAll("[data-modes]")) {
    const isEmpty = [...field.querySelectorAll("input")].every((input) => !(input.type === "checkbox" ? input.checked : input.value));
    field.hidden = isEmpty && !field.dataset.modes.split(" ").includes(form.elements.mode.value);
  }
}
