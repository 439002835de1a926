import { askJson, notify } from "./server.js";

const PAUSE_MS = 50;
const RETRY_MS = 3000;

/** Keeps the text on the server as it is typed, one request at a time. */
export class Saver {
  #timer;
  #queue = Promise.resolve(true);
  #isLeaving = false;
  /** Texts that may have been saved, though no reply came. */
  #unanswered = new Set();

  constructor(page, form, onSaved) {
    Object.assign(this, { page, form, onSaved, saved: form.elements.text.value });
    form.addEventListener("input", () => this.changed(PAUSE_MS));
    form.addEventListener("submit", (event) => this.submitted(event));
    page.addEventListener("click", (event) => this.followed(event));
    addEventListener("beforeunload", (event) => this.isDirty && !this.#isLeaving && event.preventDefault());
  }

  get isDirty() {
    return this.form.elements.text.value !== this.saved || this.#unanswered.size > 0;
  }

  changed(delay) {
    clearTimeout(this.#timer);
    if (delay === PAUSE_MS) this.show("saving");
    this.#timer = setTimeout(() => this.save(), delay);
  }

  /** Resolves to whether the server has the text. */
  save() {
    clearTimeout(this.#timer);
    return (this.#queue = this.#queue.then(() => this.#send()));
  }

  async #send(withBase = false) {
    const { text, seen } = this.form.elements;
    const [body, sent] = [new FormData(this.form), text.value];
    if (withBase) body.set("base", this.saved);
    try {
      const { stamp, edited } = await askJson(this.form.action, body);
      [seen.value, this.saved] = [stamp, sent];
      this.#unanswered.clear();
      notify(this.page, null);
      if (!this.isDirty) this.show(edited ? "saved" : "live");
      this.onSaved();
      return true;
    } catch (trouble) {
      if (trouble.reply && this.#unanswered.delete(trouble.reply.theirs)) {
        seen.value = trouble.reply.stamp;
        return this.#send();
      }
      // The file may have been published meanwhile: given our starting text, the server joins both.
      if (trouble.reply && !withBase) return this.#send(true);
      if (trouble.reply) this.page.querySelector("[data-trouble=conflict] pre").textContent = trouble.reply.theirs;
      if (trouble.notice === "offline") this.#unanswered.add(sent);
      else if (!trouble.reply) await this.#renewToken();
      this.theirStamp = trouble.reply?.stamp;
      notify(this.page, trouble);
      this.show("failed");
      if (trouble.mayPass || this.hasNewToken) this.changed(RETRY_MS);
      return false;
    }
  }

  /** A new login, made in another tab, ends this page's token. */
  async #renewToken() {
    const html = await fetch(location.href).then((reply) => reply.text(), () => "");
    const fresh = html.includes('id="file-form"') && html.match(/name="csrf_token" value="([^"]+)"/)?.[1];
    this.hasNewToken = Boolean(fresh) && !this.hasNewToken;
    if (fresh) this.form.elements.csrf_token.value = fresh;
  }

  async submitted(event) {
    if (this.#isLeaving) return;
    event.preventDefault();
    const { submitter } = event;
    if (submitter?.value === "mine") this.form.elements.seen.value = this.theirStamp ?? this.form.elements.seen.value;
    if (!(await this.save()) || submitter?.value === "mine" || this.#isLeaving) return;
    this.#isLeaving = true;
    this.page.setAttribute("aria-busy", "true");
    this.form.requestSubmit(submitter);
  }

  async followed(event) {
    const link = event.target.closest("a[href]");
    if (link?.hasAttribute("data-leave")) this.#isLeaving = true;
    if (!link || this.#isLeaving || !this.isDirty || event.defaultPrevented) return;
    event.preventDefault();
    if (await this.save()) location.assign(link.href);
  }

  show(state) {
    for (const each of this.page.querySelectorAll(".save-state [data-state]")) each.hidden = each.dataset.state !== state;
  }
}
