const PATIENCE_MS = 60_000;

/** Why a request failed, as the name of the notice that tells the student. */
export class Trouble extends Error {
  constructor(notice, detail = "") {
    super(notice);
    this.notice = notice;
    this.detail = detail;
  }
}

/** Gets a question's markup, or posts `fields` to it. It throws only `Trouble`. */
export async function ask(url, fields, { keepalive = false } = {}) {
  let reply, text;
  try {
    reply = await fetch(url, {
      method: fields ? "POST" : "GET",
      body: fields && new URLSearchParams(fields),
      headers: { "X-Fragment": "question" },
      signal: AbortSignal.timeout?.(PATIENCE_MS),
      keepalive,
    });
    text = await reply.text();
  } catch {
    throw new Trouble("offline");
  }
  if (reply.status === 401) throw new Trouble("login");
  if (reply.status >= 500) throw new Trouble("offline");
  if (!reply.ok) throw new Trouble("refused", text);
  const markup = document.createElement("template");
  markup.innerHTML = text;
  return { markup: markup.content, stamp: reply.headers.get("X-Draft-Stamp") };
}
