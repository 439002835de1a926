import { Trouble } from "../question/server.js";

const PATIENCE_MS = 300_000;

/** Gets JSON, or posts `body` for it. It throws only `Trouble`, whose `reply` tells of a conflict. */
export async function askJson(url, body) {
  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(), PATIENCE_MS);
  let response, text;
  try {
    response = await fetch(url, { method: body ? "POST" : "GET", body, headers: { "X-Fragment": "editor" }, signal: stop.signal });
    text = await response.text();
  } catch {
    throw new Trouble("offline");
  } finally {
    clearTimeout(timer);
  }
  const type = response.headers.get("Content-Type") ?? "";
  if (response.status === 401) throw new Trouble("login", "", true);
  if (type.startsWith("text/plain")) throw new Trouble("refused", text, response.status >= 500);
  if (!type.startsWith("application/json")) throw new Trouble("offline");
  if (response.status === 409) throw Object.assign(new Trouble("conflict"), { reply: JSON.parse(text) });
  return JSON.parse(text);
}

/** Shows the notice for this trouble, and hides the others. */
export function notify(page, trouble) {
  for (const notice of page.querySelectorAll(":scope > [role=alert] > [data-trouble]")) {
    notice.hidden = notice.dataset.trouble !== trouble?.notice;
    if (!notice.hidden && trouble.detail) notice.textContent = trouble.detail;
  }
}
