// Runs inside a figure's frame: takes a course's script from the page, draws, and tells its height.
const IMPORTED = /"ardoise-asset\/(\w+\.js)"/g;

/** A module as an address, with what it imports in it: the frame can fetch nothing. */
function linked(name, sources) {
  const source = sources.get(name).replace(IMPORTED, (_, imported) => `"${linked(imported, sources)}"`);
  return `data:text/javascript;charset=utf-8,${encodeURIComponent(`${source}\n//# sourceURL=${name}`)}`;
}

async function show({ name, sources, data, font, title, language }, page) {
  document.title = title;
  document.documentElement.lang = language;
  if (font) document.fonts.add(await new FontFace("Source Sans", font, { weight: "200 900" }).load());
  const root = document.body.appendChild(document.createElement("div"));
  const { default: draw } = await import(linked(name, sources));
  await draw(root, data);
  // Browsers call no observer in a frame that is out of sight, so the first height is sent at once.
  const tellHeight = () => page.postMessage({ height: document.documentElement.getBoundingClientRect().height });
  tellHeight();
  new ResizeObserver(tellHeight).observe(document.documentElement);
}

addEventListener("message", ({ source, data, ports: [page] }) => {
  if (source !== parent || !page) return;
  show(data, page).catch((error) => {
    console.error(error);
    page.postMessage({ hasFailed: true });
  });
});
