import { enhance } from "../enhance.js";

const PAUSE_MS = 10_000;

/** Keeps the lab view up to date. */
export default function watchLab(lab) {
  const [button, toggle, trouble] = ["[data-refresh]", "input", "[data-trouble]"].map((each) => lab.querySelector(each));
  const room = () => lab.querySelector("[data-room]");

  async function refresh() {
    const fresh = await fetchRoom(button.href);
    trouble.hidden = Boolean(fresh);
    if (!fresh) return;
    await enhance(fresh);
    // The keyboard keeps its place, as long as its link is still there.
    const followed = room().contains(document.activeElement) && document.activeElement.href;
    room().replaceWith(fresh);
    [...fresh.querySelectorAll("a")].find((link) => link.href === followed)?.focus({ preventScroll: true });
  }

  const refreshIfWatched = () => toggle.checked && !document.hidden && refresh();

  async function keepRefreshing() {
    await refreshIfWatched();
    setTimeout(keepRefreshing, PAUSE_MS);
  }

  button.addEventListener("click", (event) => {
    event.preventDefault();
    refresh();
  });
  // A phone that comes out of a pocket must not show the room as it was.
  document.addEventListener("visibilitychange", refreshIfWatched);
  toggle.closest("label").hidden = false;
  setTimeout(keepRefreshing, PAUSE_MS);
}

/** Null for anything but the room: no network, an expired login, or a Wi-Fi portal. */
async function fetchRoom(url) {
  try {
    const reply = await fetch(url, { headers: { "X-Fragment": "lab" }, cache: "no-store", signal: AbortSignal.timeout?.(PAUSE_MS) });
    const markup = document.createElement("template");
    markup.innerHTML = await reply.text();
    const room = markup.content.querySelector("[data-room]");
    return room && document.adoptNode(room);
  } catch {
    return null;
  }
}
