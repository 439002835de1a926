import { enhance } from "../enhance.js";
import { Question } from "../question/question.js";
import { askJson, notify } from "./server.js";

// Proving a code exercise takes seconds, so it waits for a real pause.
const CHECK_AFTER_MS = 1000;

/** The student's view and the problems, of the files as they are saved. */
export class Preview {
  #variant = 1;
  #edition = 0;
  #isDrawing = false;
  #checks = Promise.resolve();
  #timer;

  constructor(page, problems) {
    Object.assign(this, { page, problems, sheet: page.querySelector("[data-sheet]") });
    this.sheet?.addEventListener("click", async ({ target }) => {
      const { variant, step } = target.closest("[data-variant]")?.dataset ?? {};
      if (!variant) return;
      this.#variant = variant;
      await this.refresh();
      this.sheet.querySelector(`[data-step=${step}]`)?.focus();
    });
  }

  async refresh() {
    this.#edition += 1;
    clearTimeout(this.#timer);
    if (this.#isDrawing) return;
    this.#isDrawing = true;
    for (let drawn; this.sheet && drawn !== this.#edition; ) {
      drawn = this.#edition;
      await this.#draw().catch((error) => this.#failed(error));
    }
    this.#isDrawing = false;
    const edition = this.#edition;
    const check = () => (this.#checks = this.#checks.then(() => this.#check(edition)).catch((error) => this.#failed(error)));
    if (this.page.dataset.check) this.#timer = setTimeout(check, this.sheet ? CHECK_AFTER_MS : 0);
  }

  async #draw() {
    const { html, problems } = await askJson(`${this.page.dataset.preview}?variant=${this.#variant}`);
    this.problems.show(problems);
    this.page.querySelector("[data-stale]").hidden = html !== null;
    if (html === null) return;
    this.sheet.innerHTML = html;
    this.page.querySelector("h1").textContent = this.sheet.querySelector(".item-title").textContent;
    const questions = [...this.sheet.querySelectorAll(".question")].map((element) => new Question(element));
    await enhance(this.sheet);
    for (const question of questions) question.start();
    this.sheet.querySelector(".lesson")?.setAttribute("data-ready", "");
  }

  async #check(edition) {
    if (edition !== this.#edition) return;
    const { problems } = await askJson(this.page.dataset.check);
    if (edition === this.#edition) this.problems.show(problems);
  }

  #failed(error) {
    if (error.notice) notify(this.page, error);
    else reportError(error);
  }
}
