import { isHeld, sendLeftOver } from "./left-over.js";
import { LocalCopy } from "./local-copy.js";
import { Trouble, ask } from "./server.js";

const PAUSE_MS = 700;
const LONGEST_WAIT_MS = 5000;
const URGENT_RETRY_MS = 1000;
// A connection that drops without a word must not hold up the next saves for long.
const SAVE_PATIENCE_MS = 15_000;
// Browsers refuse to finish a larger request once the page has gone.
const KEEPALIVE_BYTES = 60_000;

/**
 * Saves a form's answer as it changes, and says whether it is safe. Saves are numbered, so none has
 * to wait for another. The server keeps a text that it does not take as the draft.
 */
export class Draft {
  #page;
  #copy;
  #number = 0;
  #lastChange = 0;
  #lastAnswered = 0;
  #timer;
  #unsavedSince = null;
  #underWay = null;
  /** Set around a deadline: a save then gets more patience, and is retried sooner. */
  isUrgent = false;

  constructor(question) {
    this.question = question;
    this.sign = question.element.querySelector(".draft-state");
    this.#startPage();
    addEventListener("online", () => this.saveNow());
    document.addEventListener("visibilitychange", () => (document.hidden ? this.saveNow({ isLeaving: true }) : this.save()));
  }

  get isUnsaved() {
    return this.state === "unsaved" || this.state === "failed";
  }

  #startPage() {
    this.#page = crypto.getRandomValues(new Uint32Array(1))[0] >>> 1;
    this.#copy = LocalCopy.of(this.question.field, this.#page);
  }

  changed() {
    const { seen, shown } = this.question.form.elements;
    this.#lastChange = ++this.#number;
    this.#copy.write({ answer: this.question.answer(), page: this.#page, number: this.#number, stamp: seen.value, shown: shown.value });
    this.#unsavedSince ??= Date.now();
    if (this.state !== "failed") this.show("unsaved");
    this.saveIn(Math.min(PAUSE_MS, this.#unsavedSince + LONGEST_WAIT_MS - Date.now()));
  }

  saveIn(delay) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.save(), delay);
  }

  /** One at a time, so that a slow server is asked less often. */
  save() {
    if (!this.#underWay) this.saveNow();
  }

  /** It drops the save under way, since a browser queues requests once it has six connections. */
  async saveNow({ isLeaving = false } = {}) {
    if (!this.isUnsaved) return;
    clearTimeout(this.#timer);
    this.#unsavedSince = null;
    this.#underWay?.abort();
    const stop = (this.#underWay = new AbortController());
    const [page, answer] = [this.#page, this.question.answer()];
    const keepalive = isLeaving && String(new URLSearchParams(answer)).length < KEEPALIVE_BYTES;
    const isWanted = () => this.#underWay === stop && this.#page === page;
    let delay = PAUSE_MS;
    try {
      const { stamp } = await this.send("save", { stop, keepalive, patience: this.isUrgent ? undefined : SAVE_PATIENCE_MS });
      if (isWanted()) this.question.answered(answer, stamp);
    } catch (trouble) {
      if (!(trouble instanceof Trouble)) throw trouble;
      if (!isWanted()) return;
      if (this.state !== "saved") this.question.notify(trouble);
      if (isHeld(trouble.reply)) return;
      this.failed(trouble);
      delay = null;
    } finally {
      if (this.#underWay === stop) {
        this.#underWay = null;
        if (this.isUnsaved && delay) this.saveIn(delay);
      }
    }
  }

  /** Posts the form, whatever the button: each saves the draft. */
  async send(action, options) {
    const { form } = this.question;
    const sent = { page: this.#page, number: ++this.#number, copy: this.#copy, action };
    const fields = [...new FormData(form), ["page", sent.page], ["number", sent.number], ["do", action]];
    const reply = await ask(form.action, fields, options).catch(async (trouble) => {
      await this.#note(sent, trouble.reply);
      throw trouble;
    });
    await this.#note(sent, reply);
    return reply;
  }

  async #note({ page, number, copy, action }, reply) {
    if (!isHeld(reply)) return;
    copy.clearUpTo(number);
    if (page !== this.#page || number < this.#lastAnswered) return;
    this.#lastAnswered = number;
    const { element, form } = this.question;
    if (reply.outcome === "saved") form.elements.seen.value = reply.stamp;
    if (number > this.#lastChange) this.show(reply.outcome);
    if (reply.outcome !== "conflict" || action === "other") {
      if (action === "save") element.querySelector("[data-conflict]")?.remove();
      return;
    }
    const [old, now] = [element, reply.markup].map((root) => root.querySelector("[data-conflict]")?.dataset.conflict);
    if (old !== now) await this.question.swap(reply.markup, ["drafts", "attempts"]);
    if (old !== now || action !== "save") element.querySelector("[data-conflict]")?.scrollIntoView({ block: "nearest" });
  }

  /** Call it just before the server's draft takes the place of the page's text. */
  startAgain() {
    this.saveNow();
    this.#startPage();
    this.show("saved");
  }

  failed({ mayPass, reply }) {
    if (!this.isUnsaved || isHeld(reply)) return;
    this.show("failed");
    if (mayPass) this.saveIn(this.isUrgent ? URGENT_RETRY_MS : LONGEST_WAIT_MS);
  }

  show(state) {
    this.state = state;
    const sign = state === "saved" || state === "unsaved" ? state : "failed";
    for (const text of this.sign.children) text.hidden = text.dataset.when !== sign;
  }

  /** Saves what an earlier visit could not, and shows the draft as it then is. */
  async recover() {
    const { question } = this;
    const outcomes = await sendLeftOver(question, this.#copy);
    if (!outcomes.length) return;
    await question.inTurn(async () => {
      const { markup, stamp } = await ask(question.form.action);
      // Whoever has begun to type is asked to choose, at their next save.
      if (this.state) return;
      const isNews = stamp !== question.form.elements.seen.value;
      const isSame = markup.querySelector("[name=shown]").value === question.form.elements.shown.value;
      await question.swap(markup, isNews && isSame ? ["answer", "drafts"] : ["drafts"]);
      question.answered(question.answer(), question.form.elements.seen.value);
      if (!this.state) this.show("saved");
      const kept = question.element.querySelector(".kept-drafts");
      if (!kept || outcomes.every((outcome) => outcome === "saved")) return;
      kept.open = true;
      question.element.querySelector(".recovery").hidden = false;
    });
  }
}
