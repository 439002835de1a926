const FIRST_WAIT_MS = 2000;
const LONGEST_WAIT_MS = 20_000;

/** Shows a comparison's result once it has one. */
export default function follow(root) {
  poll(root, FIRST_WAIT_MS);
}

/** Ever less often: a comparison is slow when the server is busy. */
function poll(root, wait) {
  const waiting = root.querySelectorAll("[data-under-way]").length;
  if (!waiting) return;
  setTimeout(async () => {
    const fresh = await fetchAgain();
    if (!fresh || fresh.querySelectorAll("[data-under-way]").length === waiting) {
      return poll(root, Math.min(wait * 1.3, LONGEST_WAIT_MS));
    }
    root.replaceWith(fresh);
    follow(fresh);
  }, wait);
}

/** Null with no network, or after the login has expired. */
async function fetchAgain() {
  if (document.hidden) return null;
  try {
    const reply = await fetch(location.href);
    const markup = document.createElement("template");
    markup.innerHTML = await reply.text();
    return markup.content.querySelector(".similarity");
  } catch {
    return null;
  }
}
