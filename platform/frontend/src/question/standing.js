/**
 * Says whether the verdict, and the last submission, are about what is in the box now.
 * The server names each answer by a stamp, and this remembers how the box read for each.
 */
export class Standing {
  #answers = new Map();

  constructor(question) {
    this.question = question;
  }

  /** The server has read `answer`, a list of fields, and calls it `stamp`. */
  learn(answer, stamp) {
    const shown = [...this.question.element.querySelectorAll("[data-answer-stamp]")].map(({ dataset }) => dataset.answerStamp);
    for (const old of this.#answers.keys()) if (!shown.includes(old)) this.#answers.delete(old);
    this.#answers.set(stamp, JSON.stringify(answer));
    this.show();
  }

  show() {
    const typed = JSON.stringify(this.question.answer());
    const isTyped = ({ dataset }) => this.#answers.get(dataset.answerStamp) === typed;
    const [verdict, unsent] = [".verdict", ".unsent"].map((name) => this.question.element.querySelector(`${name}[data-answer-stamp]`));
    if (unsent) unsent.hidden = isTyped(unsent);
    if (!verdict) return;
    verdict.toggleAttribute("data-judges-answer", isTyped(verdict));
    verdict.querySelector(".earlier").hidden = isTyped(verdict);
  }
}
