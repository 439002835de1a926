const REFRESH_MS = 5000;

/** Keeps an exam's room up to date. Only what has changed is swapped, so the focus stays put. */
export default function start(room) {
  const follow = room.querySelector("[data-follow]");
  follow.hidden = false;
  const refreshLater = () => setTimeout(refreshNow, REFRESH_MS);
  const refreshNow = async () => {
    if (follow.control.checked && !document.hidden) room.querySelector("[data-stale]").hidden = await refresh(room);
    refreshLater();
  };
  refreshLater();
}

async function refresh(room) {
  const fresh = await liveParts(room.dataset.url);
  for (const part of room.querySelectorAll("[data-live]")) {
    const now = fresh.get(part.dataset.live);
    if (now && !now.isEqualNode(part)) part.replaceWith(now);
  }
  return fresh.size > 0;
}

async function liveParts(url) {
  const page = document.createElement("template");
  try {
    page.innerHTML = await (await fetch(url)).text();
  } catch {
    return new Map();
  }
  return new Map([...page.content.querySelectorAll("[data-live]")].map((part) => [part.dataset.live, part]));
}
