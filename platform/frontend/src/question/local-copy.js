/** Work that the server has not acknowledged, kept in this browser until it has. */
export class LocalCopy {
  constructor(key) {
    this.key = key;
  }

  read() {
    return attempt(() => JSON.parse(localStorage.getItem(this.key)));
  }

  write(copy) {
    attempt(() => localStorage.setItem(this.key, JSON.stringify(copy)));
  }

  clear() {
    attempt(() => localStorage.removeItem(this.key));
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
