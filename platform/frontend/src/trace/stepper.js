import { loadLanguage } from "../editor/languages.js";
import { Listing } from "./listing.js";
import { element, fill, reveal } from "./markup.js";
import { readSteps } from "./steps.js";

const MOVES_BY_KEY = { ArrowLeft: "previous", ArrowRight: "next", Home: "first", End: "last" };

/** Brings a `.trace` panel to life. `opener` gets the focus back when it is closed. */
export async function showTrace(panel, opener) {
  const close = () => {
    const fallback = panel.closest(".question").querySelector("[data-action=run]");
    panel.remove();
    (opener?.isConnected ? opener : fallback)?.focus();
  };
  panel.querySelector("[data-close]").addEventListener("click", close);
  panel.addEventListener("keydown", (event) => {
    if (event.key !== "Escape") return;
    event.preventDefault();
    close();
  });
  const player = panel.querySelector("[data-trace]");
  if (player) new Stepper(player, await loadLanguage("python"));
  (panel.querySelector("[data-move=next]") ?? panel).focus({ preventScroll: true });
  panel.scrollIntoView({ block: panel.offsetHeight > innerHeight - 48 ? "start" : "nearest" });
}

class Stepper {
  #index = 0;

  constructor(player, language) {
    const trace = JSON.parse(player.dataset.trace);
    this.find = (selector) => player.querySelector(selector);
    this.words = JSON.parse(player.dataset.words);
    this.steps = readSteps(trace);
    this.code = new Listing(this.find(".trace-code"), trace.lines, language);
    this.input = new Listing(this.find(".trace-input"), trace.inputLines, language);
    this.slider = this.find("[type=range]");
    this.buttons = [...player.querySelectorAll("[data-move]")];
    this.find(".trace-output").hidden = !this.steps.some(({ output }) => output.length);

    this.slider.addEventListener("input", () => this.show(this.slider.valueAsNumber - 1));
    for (const button of this.buttons) button.addEventListener("click", () => this.show(this.#target(button.dataset.move)));
    this.find(".trace-controls").addEventListener("keydown", (event) => {
      if (event.target === this.slider || event.altKey || !Object.hasOwn(MOVES_BY_KEY, event.key)) return;
      event.preventDefault();
      this.show(this.#target(MOVES_BY_KEY[event.key]));
    });
    player.hidden = false;
    this.show(0);
  }

  #target(move) {
    const last = this.steps.length - 1;
    return { first: 0, previous: Math.max(0, this.#index - 1), next: Math.min(last, this.#index + 1), last }[move];
  }

  show(index) {
    this.#index = index;
    const [step, before] = [this.steps[index], this.steps[index - 1]];
    this.slider.value = index + 1;
    this.slider.setAttribute("aria-valuetext", fill(this.words.position, { number: index + 1, total: this.steps.length }).join(""));
    this.find(".trace-position").textContent = `${index + 1} / ${this.steps.length}`;
    // A disabled button would lose the focus.
    for (const button of this.buttons) button.setAttribute("aria-disabled", this.#target(button.dataset.move) === index);
    const codeLine = (each) => (each && !each.isInInput ? each.line : 0);
    this.code.mark(codeLine(step), step.event, codeLine(before));
    // While the code runs, the line of the input that called it stays marked.
    const caller = this.steps.slice(0, index).findLast(({ isInInput }) => isInInput);
    this.input.mark(step.isInInput ? step.line : 0, step.event, caller?.line);
    const sentence = this.find(".trace-event");
    sentence.className = `trace-event at-${step.event}`;
    sentence.replaceChildren(element("span", "", ...this.#sentence(step)));
    this.#showScopes(step);
    this.#showOutput();
    this.find("[role=status]").textContent = this.#spoken(step, sentence.textContent);
  }

  #sentence({ event, line, isInInput, detail, scopes }) {
    const words = this.words[event === "line" && isInInput ? "ownLine" : event];
    return fill(words, { line: String(line), detail: element("code", "", detail), name: element("code", "", scopes.at(-1)?.name ?? "") });
  }

  /** All that a sighted student sees change. */
  #spoken(step, sentence) {
    const changed = step.scopes.flatMap(({ variables }) => variables.filter(({ isChanged }) => isChanged));
    const printed = step.output.map(([, text]) => text).join("");
    return [
      ...changed.map(({ name, value }) => fill(this.words.change, { name, detail: value }).join("")),
      printed && fill(this.words.output, { detail: printed }).join(""),
      sentence,
      step.event === "line" && (step.isInInput ? this.input : this.code).list.children[step.line - 1]?.textContent.trim(),
    ].filter(Boolean).join(" ");
  }

  /** The running call comes first, so that it is in view however deep the calls go. */
  #showScopes({ scopes, hiddenCalls }) {
    const [calls, outer] = [true, false].map((wanted) => scopes.filter(({ isCall }) => isCall === wanted).reverse().map((each) => this.#scope(each)));
    const hidden = hiddenCalls ? [element("p", "muted small", ...fill(this.words.hidden, { number: String(hiddenCalls) }))] : [];
    const box = this.find(".trace-scopes");
    box.replaceChildren(...calls, ...hidden, ...outer);
    if (!scopes.length) box.append(element("p", "muted small", this.words.empty));
    box.scrollTop = 0;
    const changed = box.querySelector(".scope:first-child .changed");
    if (changed) reveal(box, changed);
  }

  #scope({ name, isCall, variables }) {
    const title = element("p", "scope-name", isCall ? element("code", "", `${name}()`) : this.words[name]);
    return element("div", "scope", title, element("dl", "", ...variables.map((each) => this.#variable(each))));
  }

  #variable({ name, value, before, isChanged }) {
    const isGrid = value.includes("\n");
    const shown = element("dd", "", element("code", isGrid ? "grid-value" : "", value));
    if (isChanged) shown.append(element("span", "visually-hidden", ` (${this.words.changed})`));
    if (isChanged && before !== undefined && !isGrid) shown.append(" ", element("span", "before", ...fill(this.words.before, { detail: element("code", "", before) })));
    return element("div", isChanged ? "changed" : "", element("dt", "", element("code", "", name)), shown);
  }

  #showOutput() {
    const piece = ([role, text]) => (role === "typed" ? element("kbd", "", element("span", "visually-hidden", `(${this.words.typed}) `), text) : text);
    const earlier = this.steps.slice(0, this.#index).flatMap(({ output }) => output.map(piece));
    const screen = this.find("samp");
    screen.replaceChildren(...earlier, element("span", "just-printed", ...this.steps[this.#index].output.map(piece)));
    screen.parentElement.scrollTop = screen.parentElement.scrollHeight;
  }
}
