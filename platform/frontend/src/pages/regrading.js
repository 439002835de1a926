const POLL_MS = 1000;

/** Moves a preview's progress bar, and shows an option's effect as soon as it is ticked. */
export default function (root) {
  const form = root.querySelector("[data-decision]");
  if (form) updateOnChange(root, form);
  if (root.querySelector("[data-progress]")) follow(root);
}

/** Null if the server cannot be reached, as during a restart. */
async function fetchPage(url, options) {
  try {
    const reply = await fetch(url, options);
    return reply.status >= 500 ? null : new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    return null;
  }
}

async function follow(root) {
  const page = await fetchPage(root.dataset.url);
  const progress = page?.querySelector("[data-progress]");
  if (page && !progress) return location.replace(root.dataset.url);
  if (progress) root.querySelector("[data-progress]").replaceWith(progress);
  setTimeout(() => follow(root), POLL_MS);
}

function updateOnChange(root, form) {
  const update = form.querySelector("[data-update]");
  const confirm = form.elements.confirm;
  let latest = 0;
  update.hidden = true;
  form.addEventListener("change", async () => {
    const turn = ++latest;
    confirm.disabled = true;
    const page = await fetchPage(root.dataset.url, { method: "POST", body: new FormData(form) });
    if (turn !== latest) return;
    confirm.disabled = false;
    // Whatever went wrong, the page that the server draws for it says so.
    if (!page?.querySelector("[data-decision]")) return form.requestSubmit(update);
    for (const part of root.querySelectorAll("[data-part]")) {
      part.replaceChildren(...page.querySelector(`[data-part="${part.dataset.part}"]`).childNodes);
    }
  });
}
