const PATIENCE_MS = 60_000;

/** Why a request failed, as the name of the notice that tells the student. */
export class Trouble extends Error {
  constructor(notice, detail = "", mayPass = notice === "offline") {
    super(notice);
    this.notice = notice;
    this.detail = detail;
    this.mayPass = mayPass;
  }
}

/** Gets a question's markup, or posts `fields` to it. It throws only `Trouble`. */
export async function ask(url, fields, { keepalive = false, patience = PATIENCE_MS } = {}) {
  let reply, text;
  try {
    reply = await fetch(url, {
      method: fields ? "POST" : "GET",
      body: fields && new URLSearchParams(fields),
      headers: { "X-Fragment": "question" },
      signal: AbortSignal.timeout?.(patience),
      keepalive,
    });
    text = await reply.text();
  } catch {
    throw new Trouble("offline");
  }
  if (reply.status === 401) throw new Trouble("login");
  if (!reply.ok) {
    // Our own refusals are one line of text. Anything else comes from a proxy on the way.
    const isOurs = reply.headers.get("Content-Type")?.startsWith("text/plain");
    throw isOurs ? new Trouble("refused", text, reply.status >= 500 || reply.status === 429) : new Trouble("offline");
  }
  // A Wi-Fi portal answers 200 too, and that must not pass for a saved draft.
  if (!reply.headers.has("X-Draft-Stamp")) throw new Trouble("offline");
  const markup = document.createElement("template");
  markup.innerHTML = text;
  return { markup: markup.content, stamp: reply.headers.get("X-Draft-Stamp") };
}
