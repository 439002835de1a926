/** Work that the server has not acknowledged, kept in this browser until it has. */
export class LocalCopy {
  /** Each page has its own, so that two tabs do not write over each other here either. */
  static of(field, page) {
    return new LocalCopy(`draft:${field}:${page}`);
  }

  static all(field) {
    const keys = attempt(() => Object.keys(localStorage)) ?? [];
    return keys.filter((key) => key.split(":", 2).join(":") === `draft:${field}`).map((key) => new LocalCopy(key));
  }

  constructor(key) {
    this.key = key;
  }

  read() {
    return attempt(() => JSON.parse(localStorage.getItem(this.key)));
  }

  write(copy) {
    attempt(() => localStorage.setItem(this.key, JSON.stringify(copy)));
  }

  /** Unless it has been written again since the save with that number. */
  clearUpTo(number) {
    if (!(this.read()?.number > number)) attempt(() => localStorage.removeItem(this.key));
  }
}

// Storage may be full or switched off. The draft is then only as safe as the sign says.
function attempt(action) {
  try {
    return action();
  } catch {
    return null;
  }
}
