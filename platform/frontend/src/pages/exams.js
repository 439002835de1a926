const ASK_EVERY_MS = 15_000;
// Around the end, when added time matters at once.
const ASK_OFTEN_MS = 3000;
const NEAR_THE_END_MS = 60_000;
const SOON_MS = 5 * 60_000;
const HURRY_MS = 5000;
// More than a slow reply could account for.
const ADDED_MS = 30_000;
const NEWS_MS = 30_000;

/** An exam's countdown. The server keeps the time: this only shows it, and saves before it is up. */
export default function start(bar, questions) {
  const drafts = questions.map(({ draft }) => draft).filter(Boolean);
  new Countdown(bar, drafts).start();
  saveBeforeLeaving(drafts);
}

class Countdown {
  #askedAt = Date.now();
  #newsTimer;

  constructor(bar, drafts) {
    this.bar = bar;
    this.drafts = drafts;
    this.endsAt = Date.now() + bar.dataset.secondsLeft * 1000;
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
    addEventListener("pageshow", () => this.ask());
    document.addEventListener("visibilitychange", () => document.hidden || this.ask());
    if (!this.wasDrawnOver) this.ask();
  }

  tick() {
    const { left } = this;
    if (!this.wasDrawnOver) this.draw(left);
    for (const draft of this.drafts) {
      const wasUrgent = draft.isUrgent;
      draft.isUrgent = left > 0 && left < HURRY_MS;
      if (draft.isUrgent && (!wasUrgent || draft.state === "failed")) draft.save();
    }
    if (Date.now() - this.#askedAt > (Math.abs(left) < NEAR_THE_END_MS ? ASK_OFTEN_MS : ASK_EVERY_MS)) this.ask();
  }

  draw(left) {
    const state = left > 0 ? "running" : "over";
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

  async ask() {
    const askedAt = (this.#askedAt = Date.now());
    const seconds = await secondsLeft(this.bar.dataset.url);
    if (seconds === undefined || askedAt !== this.#askedAt) return;
    if (this.wasDrawnOver) return (seconds === null || seconds > 0) && location.reload();
    // From when it was asked, so that it never promises time that the server will refuse.
    const endsAt = askedAt + (seconds ?? 0) * 1000;
    const isAdded = seconds > 0 && endsAt - this.endsAt > ADDED_MS;
    this.endsAt = endsAt;
    if (!isAdded) return;
    this.announce(this.bar.dataset.added);
    for (const draft of this.drafts) draft.save();
  }
}

/** Null if the exam has no clock any more; undefined if the server did not say. */
async function secondsLeft(url) {
  try {
    const reply = await fetch(url, { headers: { "X-Fragment": "clock" } });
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

/** An answer that only this browser holds would miss the bell, so the page is not left unawares. */
function saveBeforeLeaving(drafts) {
  const unsaved = () => drafts.filter((draft) => draft.isUnsaved);
  document.addEventListener("click", async (event) => {
    const link = event.target.closest("a[href]:not([href^='#'], [download], [target])");
    if (!link || event.ctrlKey || event.metaKey || event.shiftKey || !unsaved().length) return;
    event.preventDefault();
    await Promise.all(unsaved().map((draft) => draft.save()));
    location.assign(link.href);
  });
  addEventListener("beforeunload", (event) => drafts.some(({ state }) => state === "failed") && event.preventDefault());
}
