// The page's side of a figure. The script is fetched here, with the login, and only run in the frame.
import fontFile from "@fontsource-variable/source-sans-3/files/source-sans-3-latin-wght-normal.woff2";

const IMPORTED = /"ardoise-asset\/(\w+\.js)"/g;
const TALLEST = 2000;

export function showFigures(places) {
  const font = fetched(new URL(fontFile, import.meta.url)).then((reply) => reply.arrayBuffer()).catch(() => null);
  for (const place of places) show(place, font).catch(() => fail(place));
}

async function show(place, font) {
  const address = new URL(place.dataset.figure, location.href);
  const name = address.pathname.split("/").pop();
  const title = place.querySelector(".description").textContent;
  const sources = new Map();
  place.dataset.state = "loading";
  const [frame] = await Promise.all([openFrame(place, title), gather(name, address, sources)]);
  const { port1: port, port2: farEnd } = new MessageChannel();
  port.onmessage = ({ data }) => (data?.hasFailed ? fail(place) : resize(place, frame, data?.height));
  const data = place.dataset.input && JSON.parse(place.dataset.input);
  const language = place.closest("[lang]").lang;
  // An opaque origin has no name to address.
  frame.contentWindow.postMessage({ name, sources, data, font: await font, title, language }, "*", [farEnd]);
}

function openFrame(place, title) {
  const frame = document.createElement("iframe");
  frame.setAttribute("sandbox", "allow-scripts");
  Object.assign(frame, { title, src: place.dataset.frame });
  place.append(frame);
  return new Promise((resolve) => frame.addEventListener("load", () => resolve(frame), { once: true }));
}

/** A module and all that it imports, from the same version of the item. */
async function gather(name, address, sources) {
  if (sources.has(name)) return;
  sources.set(name, "");
  const source = await (await fetched(new URL(name, address))).text();
  sources.set(name, source);
  await Promise.all([...source.matchAll(IMPORTED)].map(([, imported]) => gather(imported, address, sources)));
}

async function fetched(address) {
  const reply = await fetch(address, { redirect: "error" });
  if (!reply.ok) throw new Error(`${address}: ${reply.status}`);
  return reply;
}

function resize(place, frame, height) {
  if (!Number.isFinite(height)) return;
  frame.style.height = `${Math.min(Math.ceil(height), TALLEST)}px`;
  place.dataset.state = "shown";
}

function fail(place) {
  place.querySelector("iframe")?.remove();
  place.querySelector("[data-failure]").hidden = false;
  place.dataset.state = "failed";
}
