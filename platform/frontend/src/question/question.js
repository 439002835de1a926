import { enhance } from "../enhance.js";
import { Draft } from "./draft.js";
import { Trouble, ask } from "./server.js";
import { Standing } from "./standing.js";
import { TabCopy } from "./tab-copy.js";

const FIRST_POLL_MS = 300;
const LONGEST_POLL_MS = 5000;
// A request whose reply was lost may still be waiting at the server, so one look is not enough.
const CATCH_UP_MS = [500, 5000, 15_000];

// What each action may change on the page. The answer's inputs are otherwise left alone.
const JUDGED = ["trace", "run", "standing", "verdict", "attempts", "help", "history"];
const REGIONS = {
  save: [],
  mine: ["drafts", ...JUDGED],
  other: ["answer", "drafts", ...JUDGED],
  run: ["trace", "run", "verdict"],
  call: ["trace", "run", "verdict"],
  step: ["trace"],
  hint: ["help"],
  solution: ["help", "attempts"],
  submit: JUDGED,
  restore: ["answer"],
  attach: ["answer", "standing", "verdict"],
  variant: ["statement", "answer", "drafts", ...JUDGED],
};
// These buttons bring their own input.
const ACTIONS_BY_BUTTON = { load: "call", trace: "step" };

/** Sends a question's form without a page load, and swaps in the parts that come back. */
export class Question {
  static #all = new WeakMap();
  #queue = Promise.resolve();
  #underWay = new Set();
  #pollTimer;
  #catchUpTimer;
  #wasRefused = false;

  static around(element) {
    return Question.#all.get(element.closest(".question"));
  }

  constructor(element) {
    Question.#all.set(element, this);
    this.element = element;
    this.field = element.dataset.field;
    this.form = element.querySelector("form[data-live]");
    if (!this.form) return;
    this.draft = element.querySelector(".draft-state") && new Draft(this);
    this.tabCopy = this.draft ? null : new TabCopy(this);
    this.standing = new Standing(this);
    this.form.addEventListener("submit", (event) => this.submitted(event));
    this.form.addEventListener("input", ({ target }) => target.name === "expression" || this.edited());
    element.querySelector("[data-reload]").addEventListener("click", () => location.reload());
  }

  start() {
    this.standing?.learn(this.answer(), this.element.dataset.shownStamp);
    this.draft?.recover();
    this.tabCopy?.recover();
    this.poll(FIRST_POLL_MS);
    this.element.dataset.ready = "";
  }

  answer() {
    return [...new FormData(this.form)].filter(([name]) => name.startsWith(this.field));
  }

  edited() {
    this.#wasRefused = false;
    // The key lasts as long as the answer does, so a double click or a retry counts once.
    this.form.elements.key.value = crypto.getRandomValues(new Uint32Array(4)).join("-");
    this.draft?.changed();
    this.tabCopy?.changed();
    this.standing.show();
  }

  async submitted(event) {
    event.preventDefault();
    const { name, value } = event.submitter ?? { name: "do", value: "submit" };
    const action = ACTIONS_BY_BUTTON[name] ?? value;
    if (name in ACTIONS_BY_BUTTON) this.form.elements.expression.value = value;
    // The second click of a double click would otherwise reveal a second hint.
    if (this.#underWay.has(action)) return;
    this.#underWay.add(action);
    this.element.setAttribute("aria-busy", "true");
    await this.inTurn(() => this.act(action, event.submitter));
    this.#underWay.delete(action);
    if (!this.#underWay.size) this.element.removeAttribute("aria-busy");
  }

  async act(action, button) {
    this.#wasRefused = false;
    await this.post(action).catch((trouble) => {
      this.#wasRefused = trouble.notice === "refused";
      if (this.draft && trouble.notice !== "login") this.catchUp(action, trouble.mayPass ? CATCH_UP_MS : [0]);
      throw trouble;
    });
    const news = this.element.querySelector(`[data-news~="${action}"]`);
    if (news && action === "step") await (await import("../trace/stepper.js")).showTrace(news, button);
    else if (news) this.present(news);
    if (["run", "call", "submit"].includes(action)) this.element.dispatchEvent(new Event("ardoise:judged"));
    if (action === "submit") this.poll(FIRST_POLL_MS);
  }

  /** One request at a time, so that replies are drawn in order. Saves do not wait here. */
  inTurn(task) {
    this.#queue = this.#queue.then(task).catch((trouble) => {
      if (!(trouble instanceof Trouble)) return reportError(trouble);
      this.notify(trouble);
      this.draft?.failed(trouble);
    });
    return this.#queue;
  }

  /** `answer` stands in for the box's, on a question that has no draft. */
  async post(action, { answer = this.answer(), ...options } = {}) {
    const others = [...new FormData(this.form)].filter(([name]) => !name.startsWith(this.field));
    const { markup, stamp } = await (this.draft?.send(action, options) ?? ask(this.form.action, [...others, ...answer, ["do", action]], options));
    const isRedrawn = REGIONS[action].includes("answer");
    if (isRedrawn) this.draft?.startAgain();
    await this.swap(markup, REGIONS[action]);
    if (isRedrawn) this.answered(this.answer(), markup.querySelector("[data-shown-stamp]").dataset.shownStamp);
    else this.answered(answer, stamp);
  }

  /** The server has read `answer`, and calls it `stamp`. */
  answered(answer, stamp) {
    // "Saved" in place of a refusal would pass for an answer that was taken.
    if (!this.#wasRefused) this.notify(null);
    this.standing.learn(answer, stamp);
  }

  async swap(markup, names) {
    const fresh = names.flatMap((name) => {
      const [old, region] = [this.element, markup].map((root) => root.querySelector(`[data-region="${name}"]`));
      if (!old || !region) return [];
      if (old.querySelector("details.history[open]")) region.querySelector("details.history").open = true;
      old.replaceWith(region);
      return [region];
    });
    const [submit, now] = [this.element, markup].map((root) => root.querySelector("[data-action=submit]"));
    if (submit && now) submit.disabled = now.disabled;
    this.standing.show();
    await Promise.all(fresh.map(enhance));
  }

  present(news) {
    // A button that was swapped out took the focus with it.
    if (document.activeElement === document.body) news.focus({ preventScroll: true });
    else this.element.querySelector("[data-announcer]").textContent = (news.querySelector("header") ?? news).innerText;
    const room = innerHeight - news.getBoundingClientRect().top;
    if (room < 160 || room > innerHeight) (news.querySelector(".part") ?? news).scrollIntoView({ block: "nearest" });
  }

  poll(delay) {
    clearTimeout(this.#pollTimer);
    const url = this.element.querySelector("[data-poll]")?.dataset.poll;
    if (!url || !this.form) return;
    const again = () => this.poll(Math.min(delay * 1.5, LONGEST_POLL_MS));
    this.#pollTimer = setTimeout(() => this.inTurn(() => this.collect(url)).then(again), delay);
  }

  async collect(url) {
    const { markup } = await ask(url);
    this.notify(null);
    if (markup.querySelector("[data-poll]")) return;
    await this.swap(markup, JUDGED);
    this.element.querySelector("[data-announcer]").textContent = this.element.querySelector(".verdict header")?.innerText ?? "";
    this.element.dispatchEvent(new Event("ardoise:judged"));
  }

  /** An action that failed here may have been done there: this shows what the server now holds. */
  catchUp(action, [delay, ...later]) {
    clearTimeout(this.#catchUpTimer);
    if (delay === undefined) return;
    const look = async () => {
      const { markup } = await ask(this.form.action).catch((trouble) => {
        if (trouble.mayPass) this.catchUp(action, [LONGEST_POLL_MS, ...later]);
        throw trouble;
      });
      const differs = (selector) => markup.querySelector(selector)?.outerHTML !== this.element.querySelector(selector)?.outerHTML;
      if (action === "variant" && differs("[name=shown]")) return location.reload();
      const isNews = differs(".history a") || differs(".attempts") || differs(".help-actions");
      if (!this.#wasRefused && isNews) this.notify(null);
      this.catchUp(action, later);
      this.draft.save();
      if (!isNews) return;
      await this.swap(markup, JUDGED);
      this.poll(FIRST_POLL_MS);
    };
    this.#catchUpTimer = setTimeout(() => this.inTurn(look), delay);
  }

  notify(trouble) {
    for (const notice of this.element.querySelectorAll("[data-trouble]")) {
      notice.hidden = notice.dataset.trouble !== trouble?.notice;
      if (!notice.hidden && trouble.detail) notice.textContent = trouble.detail;
    }
  }
}
