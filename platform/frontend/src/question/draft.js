import { LocalCopy } from "./local-copy.js";

const PAUSE_MS = 700;
const LONGEST_WAIT_MS = 5000;
// Browsers refuse to finish a larger request once the page has gone.
const KEEPALIVE_BYTES = 60_000;

const same = (a, b) => JSON.stringify(a) === JSON.stringify(b);

/** Saves a form's answer as it changes, and says whether it is safe. */
export class Draft {
  #timer;
  #unsavedSince = null;
  #changedAt = 0;
  /** Set as a deadline nears: changes are then saved with no pause. */
  isUrgent = false;

  constructor(question) {
    this.question = question;
    this.sign = question.element.querySelector(".draft-state");
    this.copy = new LocalCopy(`draft:${question.field}`);
    // Names the server's draft on which this page's work is based.
    this.stamp = this.sign.dataset.stamp;
    // Read now, since the first key typed replaces it.
    this.leftOver = this.copy.read();
    addEventListener("online", () => this.save());
    document.addEventListener("visibilitychange", () => this.save({ isLeaving: document.hidden }));
  }

  get isUnsaved() {
    return this.state === "unsaved" || this.state === "failed";
  }

  answer() {
    return [...new FormData(this.question.form)].filter(([name]) => name.startsWith(this.question.field));
  }

  changed() {
    this.copy.write({ answer: this.answer(), stamp: this.stamp, shown: this.question.form.elements.shown.value });
    this.#changedAt = Date.now();
    this.#unsavedSince ??= this.#changedAt;
    if (this.state !== "failed") this.show("unsaved");
    this.saveIn(this.isUrgent ? 0 : Math.min(PAUSE_MS, this.#unsavedSince + LONGEST_WAIT_MS - Date.now()));
  }

  saveIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), delay);
  }

  save({ isLeaving = false } = {}) {
    if (!this.isUnsaved) return;
    clearTimeout(this.#timer);
    this.#unsavedSince = null;
    const keepalive = isLeaving && String(new URLSearchParams(this.answer())).length < KEEPALIVE_BYTES;
    return this.question.inTurn(() => this.isUnsaved && this.question.post("save", { keepalive, age: this.#age }));
  }

  /** Of work that a failure has held up. The server lets it replace nothing typed since on another machine. */
  get #age() {
    return this.state === "failed" ? Date.now() - this.#changedAt : undefined;
  }

  acknowledged(answer, stamp) {
    this.stamp = stamp;
    if (!same(answer, this.answer())) return this.changed();
    if (this.isUnsaved) this.copy.clear();
    this.show("saved");
  }

  failed({ mayPass }) {
    if (!this.isUnsaved) return;
    this.show("failed");
    if (mayPass) this.saveIn(LONGEST_WAIT_MS);
  }

  show(state) {
    this.state = state;
    for (const text of this.sign.children) text.hidden = text.dataset.when !== state;
  }

  /** Puts back what an earlier visit could not save. If the server's draft has moved on since, it asks. */
  recover() {
    const copy = this.leftOver;
    if (!copy) return;
    const forget = () => this.isUnsaved || this.copy.clear();
    if (same(copy.answer, this.answer())) return forget();
    const restore = () => this.question.inTurn(() => this.restore(copy.answer));
    if (!this.state && copy.stamp === this.stamp && copy.shown === this.question.form.elements.shown.value) return restore();
    const offer = this.question.element.querySelector(".recovery");
    offer.hidden = false;
    offer.addEventListener("click", ({ target }) => {
      if (!target.matches("button")) return;
      offer.hidden = true;
      if (target.value === "restore") restore();
      else forget();
    });
  }

  // The server draws the answer again, so this works for every kind.
  async restore(answer) {
    await this.question.post("restore", { answer });
    this.copy.clear();
  }
}
