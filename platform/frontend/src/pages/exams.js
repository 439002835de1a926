import { sendLeftOver } from "../question/left-over.js";
import { ask } from "../question/server.js";

const ASK_EVERY_MS = 15_000;
// Around the end, when added time matters at once.
const ASK_OFTEN_MS = 3000;
// Each page has its own, or a whole room would ask at the same instants.
const NEAR_THE_END_MS = 60_000 + Math.random() * ASK_OFTEN_MS;
const SOON_MS = 5 * 60_000;
const CLOCK_PATIENCE_MS = 20_000;
// How long the server still takes a draft after the end of the exam.
const GRACE_MS = 5000;
// What the bar says after the end of the exam: the first of these that a draft is in.
const ENDINGS = { failed: "failed", late: "late", conflict: "conflict", unsaved: "sending" };
// More than a slow reply could account for.
const ADDED_MS = 30_000;
const NEWS_MS = 30_000;

/** An exam's countdown. The server keeps the time: this shows it, and at the end stops the typing and saves. */
export default function start(bar, questions) {
  const drafts = questions.map(({ draft }) => draft).filter(Boolean);
  new Countdown(bar, drafts).start();
  saveBeforeLeaving(drafts);
  if (bar.dataset.secondsLeft < 0) questions.filter(({ form }) => form).forEach(sendLateDraft);
}

class Countdown {
  #askedAt = Date.now();
  #isAsking = false;
  #hasRung = false;
  #newsTimer;

  constructor(bar, drafts) {
    this.bar = bar;
    this.drafts = drafts;
    // The server counts from when the request came in, however long the page then took.
    const age = performance.now() - (performance.getEntriesByType("navigation")[0]?.requestStart ?? 0);
    this.endsAt = Date.now() - age + bar.dataset.secondsLeft * 1000;
    this.wasDrawnOver = bar.dataset.secondsLeft < 0;
  }

  get left() {
    return this.endsAt - Date.now();
  }

  start() {
    this.tick();
    setInterval(() => this.tick(), 250);
    addEventListener("online", () => this.ask());
    // A page may be old by the time it shows: after the back button, or a slow download.
    addEventListener("pageshow", ({ persisted }) => persisted && this.ask());
    if (!this.wasDrawnOver) this.ask();
    document.addEventListener("visibilitychange", () => document.hidden || this.ask());
  }

  tick() {
    const { left } = this;
    for (const draft of this.drafts) draft.isUrgent = Math.abs(left) < GRACE_MS;
    if (this.#hasRung !== (left <= 0)) this.ring(left <= 0);
    if (!this.wasDrawnOver) this.draw(left);
    if (Date.now() - this.#askedAt > (Math.abs(left) < NEAR_THE_END_MS ? ASK_OFTEN_MS : ASK_EVERY_MS)) this.ask();
  }

  /** Or opens the page again, when time is added after the end of the exam. */
  ring(isOver) {
    this.#hasRung = isOver;
    for (const draft of this.drafts) {
      draft.question.form.inert = isOver;
      if (!isOver && draft.state === "late") draft.changed();
      draft.saveNow();
    }
  }

  draw(left) {
    const ending = Object.keys(ENDINGS).find((each) => this.drafts.some(({ state }) => state === each));
    const state = left > 0 ? "running" : (ENDINGS[ending] ?? "over");
    for (const text of this.bar.querySelectorAll("[data-when]")) text.hidden = text.dataset.when !== state;
    this.bar.querySelector("[role=timer]").textContent = digits(left);
    const isSoon = left > 0 && left < SOON_MS;
    if (isSoon && !this.bar.classList.contains("soon") && !this.news.textContent) this.announce(this.bar.dataset.soon);
    if (left <= 0) this.announce("");
    this.bar.classList.toggle("soon", isSoon);
  }

  get news() {
    return this.bar.querySelector("[data-news]");
  }

  announce(text) {
    clearTimeout(this.#newsTimer);
    this.news.textContent = text;
    if (text) this.#newsTimer = setTimeout(() => this.announce(""), NEWS_MS);
  }

  /** One reading at a time: on a slow server, more would take the connections that saves need. */
  async ask() {
    if (this.#isAsking) return;
    this.#isAsking = true;
    const askedAt = Date.now();
    const seconds = await secondsLeft(this.bar.dataset.url);
    this.#isAsking = false;
    this.#askedAt = Date.now();
    if (seconds === undefined) return;
    if (this.wasDrawnOver) return (seconds === null || seconds > 0) && location.reload();
    // The server read its clock between the question and the reply. A slow reply moves nothing.
    const [earliest, latest] = [askedAt, Date.now()].map((moment) => moment + (seconds ?? 0) * 1000);
    if (seconds > 0 && earliest - this.endsAt > ADDED_MS) this.announce(this.bar.dataset.added);
    if (this.endsAt < earliest || this.endsAt > latest) this.endsAt = earliest;
  }
}

/** A page that was closed while offline leaves its text in the browser. Staff can still accept it. */
async function sendLateDraft(question) {
  if (!(await sendLeftOver(question)).length) return;
  await question.inTurn(async () => question.swap((await ask(question.form.action)).markup, ["drafts"]));
}

/** Null if the exam has no clock any more; undefined if the server did not say. */
async function secondsLeft(url) {
  try {
    const reply = await fetch(url, { headers: { "X-Fragment": "clock" }, signal: AbortSignal.timeout?.(CLOCK_PATIENCE_MS) });
    return reply.ok ? (await reply.json()).seconds_left : undefined;
  } catch {
    return undefined;
  }
}

function digits(milliseconds) {
  const total = Math.max(0, Math.floor(milliseconds / 1000));
  const [hours, minutes, seconds] = [Math.floor(total / 3600), Math.floor(total / 60) % 60, total % 60];
  const padded = [minutes, seconds].map((part) => String(part).padStart(2, "0"));
  return (hours ? [hours, ...padded] : padded).join(":");
}

/** An answer that only this browser holds would be left out when the exam ends, so the page is not left unawares. */
function saveBeforeLeaving(drafts) {
  const unsaved = () => drafts.filter((draft) => draft.isUnsaved);
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]:not([href^='#'], [download], [target])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || !unsaved().length) return;
    event.preventDefault();
    await Promise.all(unsaved().map((draft) => draft.saveNow()));
    location.assign(link.href);
  });
  addEventListener("beforeunload", (event) => drafts.some(({ state }) => state === "failed") && event.preventDefault());
}
