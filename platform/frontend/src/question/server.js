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

/**
 * Gets a question's markup, or posts `fields` to it. It throws only `Trouble`.
 * The `outcome` tells what became of the draft. A refusal has one too, in its `reply`.
 */
export async function ask(url, fields, { keepalive = false, patience = PATIENCE_MS, stop = new AbortController(), send = fetch } = {}) {
  const timer = setTimeout(() => stop.abort(), patience);
  let response, text;
  try {
    response = await send(url, {
      method: fields ? "POST" : "GET",
      body: fields && new URLSearchParams(fields),
      headers: { "X-Fragment": "question" },
      signal: stop.signal,
      keepalive,
    });
    text = await response.text();
  } catch {
    throw new Trouble("offline");
  } finally {
    clearTimeout(timer);
  }
  const { status, headers } = response;
  // Our own refusals are one line of text. Anything else comes from a proxy on the way.
  const isText = headers.get("Content-Type")?.startsWith("text/plain");
  const markup = document.createElement("template");
  markup.innerHTML = isText ? "" : text;
  const reply = { markup: markup.content, stamp: headers.get("X-Draft-Stamp"), outcome: headers.get("X-Draft-Outcome") };
  if (status === 401) throw new Trouble("login");
  if (status === 409 && reply.outcome) throw Object.assign(new Trouble("conflict"), { reply });
  if (!response.ok && isText) throw Object.assign(new Trouble("refused", text, status >= 500 || status === 429), { reply });
  // A Wi-Fi portal answers 200 too, and that must not pass for a saved draft.
  if (!response.ok || !reply.stamp) throw new Trouble("offline");
  return reply;
}
