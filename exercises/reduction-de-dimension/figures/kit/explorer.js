// A chart beside its controls and readouts. Each control sets one key of a state, which is redrawn.
import { addStyle, html } from "./elements.js";
import { Plot, keepDrawn } from "./plot.js";

addStyle(`
  .explorer { display: grid; gap: 0.75rem 1.5rem; align-items: start; }
  .explorer > * { min-width: 0; }
  @media (min-width: 34rem) { .explorer { grid-template-columns: 1fr 15rem; } }
  .chart { overflow: hidden; }
  .side, .controls { display: grid; grid-template-columns: minmax(0, 1fr); gap: 0.6rem; }
  .slider span, .readouts div { display: flex; justify-content: space-between; gap: 0.75rem; }
  .slider b, .readouts dd { margin: 0; font-weight: 650; font-variant-numeric: tabular-nums; white-space: nowrap; }
  .row, fieldset { display: flex; flex-wrap: wrap; gap: 0.2rem 0.9rem; margin: 0; padding: 0; border: 0; }
  .row { gap: 0.5rem; }
  .tick { display: flex; align-items: center; gap: 0.4rem; min-height: 2rem; }
  legend { padding: 0; }
  .readouts { margin: 0.2rem 0 0; }
  .readouts div { padding: 0.25rem 0; border-top: 1px solid var(--rule); }
  .key { display: flex; flex-wrap: wrap; gap: 0 1rem; margin: 0.2rem 0 0; padding: 0; font-size: 14px; list-style: none; }
  .key li::before { content: ""; display: inline-block; width: 1.4em; margin-right: 0.4em; border-top: 2px solid; vertical-align: middle; }
  .key .bars::before { width: 0.8em; border-top-width: 0.8em; }
  .key .dashed::before { border-top-style: dashed; }
`);

export class Explorer {
  #refreshers = [];
  #main = html("div");
  #charts = [];
  #controls = html("div", { class: "controls" });
  #readouts = html("dl", { class: "readouts", "aria-live": "polite" });
  #side = html("div", { class: "side" }, this.#controls, this.#readouts);

  constructor(root, state) {
    this.state = state;
    root.append(html("div", { class: "explorer" }, this.#main, this.#side));
  }

  /** `draw(state)` makes the plots, and returns the readouts as `[name, text, style]`. */
  start(draw) {
    this.draw = draw;
    keepDrawn(this.#main, () => this.set({}));
  }

  set(changes) {
    Object.assign(this.state, changes);
    for (const refresh of this.#refreshers) refresh();
    const rows = this.draw(this.state).map(([name, text, style = ""]) =>
      html("div", {}, html("dt", {}, name), html("dd", { class: style }, text)));
    this.#readouts.replaceChildren(...rows);
  }

  /** A place for a plot. Returns the function that draws it afresh from `Plot`'s options. */
  chart({ onDrag, isAside } = {}) {
    const holder = (isAside ? this.#side : this.#main).appendChild(html("div", { class: "chart" }));
    const index = this.#charts.push(null) - 1;
    if (onDrag) this.#follow(holder, (event) => this.set(onDrag(this.#charts[index].pointAt(event))));
    return (options) => (this.#charts[index] = new Plot(holder, options));
  }

  #follow(holder, moved) {
    // A finger that moves up or down still scrolls the page.
    Object.assign(holder.style, { cursor: "crosshair", touchAction: "pan-y pinch-zoom" });
    holder.addEventListener("pointerdown", (event) => holder.setPointerCapture(event.pointerId));
    holder.addEventListener("pointermove", (event) => holder.hasPointerCapture(event.pointerId) && moved(event));
    holder.addEventListener("click", moved);
  }

  /** Names the lines of a chart, from `[name, style]`. */
  key(...entries) {
    this.#main.append(html("ul", { class: "key" }, ...entries.map(([name, style]) => html("li", { class: style }, name))));
  }

  /** `max` may be a function of the state. */
  slider(key, name, { min, max, step = 1, show = String }) {
    const [input, shown] = [html("input", { type: "range", min, step }), html("b", { "aria-hidden": true })];
    input.addEventListener("input", () => this.set({ [key]: input.valueAsNumber }));
    this.#add(html("label", { class: "slider" }, html("span", {}, name, shown), input), () => {
      input.max = typeof max === "function" ? max(this.state) : max;
      input.value = this.state[key] = Math.min(this.state[key], input.max);
      input.setAttribute("aria-valuetext", (shown.textContent = show(this.state[key])));
    });
  }

  choice(key, name, options) {
    const labels = options.map((option) => {
      const input = html("input", { type: "radio", name: key });
      input.checked = option === this.state[key];
      input.addEventListener("change", () => this.set({ [key]: option }));
      return html("label", { class: "tick" }, input, option);
    });
    this.#controls.append(html("fieldset", {}, html("legend", {}, name), ...labels));
  }

  toggle(key, name) {
    const input = html("input", { type: "checkbox" });
    input.addEventListener("change", () => this.set({ [key]: input.checked }));
    this.#add(html("label", { class: "tick" }, input, name), () => (input.checked = this.state[key]));
  }

  /** From each button's name to the function that gives its changes of state. */
  buttons(actions) {
    const buttons = Object.entries(actions).map(([name, changes]) => {
      const button = html("button", { type: "button" }, name);
      button.addEventListener("click", () => this.set(changes(this.state)));
      return button;
    });
    this.#controls.append(html("div", { class: "row" }, ...buttons));
  }

  #add(control, refresh) {
    this.#controls.append(control);
    this.#refreshers.push(refresh);
  }
}
