const POLL_MS = 3000;

/** Shows a comparison's result once it has one. */
export default function follow(root) {
  const waiting = root.querySelectorAll("[data-under-way]").length;
  if (!waiting) return;
  setTimeout(async () => {
    const fresh = await fetchAgain();
    if (!fresh || fresh.querySelectorAll("[data-under-way]").length === waiting) return follow(root);
    root.replaceWith(fresh);
    follow(fresh);
  }, POLL_MS);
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
