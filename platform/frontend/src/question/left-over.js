import { LocalCopy } from "./local-copy.js";
import { Trouble, ask } from "./server.js";

const RETRY_MS = 5000;

/** Whether the server now holds the text, as the draft or beside it. */
export const isHeld = (reply) => ["saved", "conflict", "late", "other_numbers"].includes(reply?.outcome);

/**
 * Sends what other pages of this browser could not save, each in that page's name, so that the server
 * judges it as it would have then. Gives the outcomes.
 */
export async function sendLeftOver({ field, form }, ownCopy) {
  const outcomes = [];
  for (const copy of LocalCopy.all(field).filter(({ key }) => key !== ownCopy?.key)) {
    const outcome = await send(form, copy);
    if (outcome) outcomes.push(outcome);
  }
  return outcomes;
}

async function send(form, copy) {
  const { answer, page = 0, number = 0, stamp, shown } = copy.read() ?? {};
  if (!answer) return null;
  const fields = { csrf_token: form.elements.csrf_token.value, page, number, seen: stamp, shown, do: "save" };
  let reply;
  try {
    reply = await ask(form.action, [...Object.entries(fields), ...answer]);
  } catch (trouble) {
    if (!(trouble instanceof Trouble)) throw trouble;
    if (trouble.mayPass) return new Promise((resolve) => setTimeout(() => resolve(send(form, copy)), RETRY_MS));
    reply = trouble.reply;
  }
  if (!isHeld(reply)) return null;
  copy.clearUpTo(number);
  return reply.outcome;
}
