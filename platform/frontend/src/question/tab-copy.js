/** Keeps, in this tab, the answer of a question that has no draft on the server, as in revision. */
export class TabCopy {
  constructor(question) {
    this.question = question;
    // The address tells one round or variant from the next.
    this.key = `answer:${question.field}:${question.form.action}`;
  }

  changed() {
    attempt(() => sessionStorage.setItem(this.key, JSON.stringify(this.question.answer())));
  }

  /** The server draws the answer again, so this works for every kind. */
  recover() {
    const answer = attempt(() => JSON.parse(sessionStorage.getItem(this.key)));
    if (answer) this.question.inTurn(() => this.question.post("restore", { answer }));
  }
}

// Storage may be full or switched off.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
