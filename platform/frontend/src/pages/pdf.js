const MAX_PAGES = 500;
// Phones give up on a larger canvas.
const MAX_PIXELS = 12_000_000;
const ZOOMS = [1, 1.5, 2, 3];

/** Draws a handed-in PDF, since phones have no viewer to embed. The page does not wait for it. */
export default function (box) {
  const fail = () => (box.querySelector("[data-failed]").hidden = false);
  const noteCut = () => (box.querySelector("[data-cut]").hidden = false);
  import("../pdf/document.js")
    .then(({ openPdf }) => openPdf(box.dataset.url, noteCut))
    .then((pdf) => {
      if (pdf.numPages > MAX_PAGES) noteCut();
      return new Pages(box, pdf, fail).start();
    })
    .catch(fail);
}

/** Only the pages near the window hold a canvas. */
class Pages {
  #zoom = 0;
  #drawings = new Map();

  constructor(box, pdf, fail) {
    Object.assign(this, { box, pdf, fail, scroller: box.querySelector(".pdf-pages") });
  }

  async start() {
    const { box, pdf, scroller } = this;
    const { width, height } = (await pdf.getPage(1)).getViewport({ scale: 1 });
    this.sheets = Array.from({ length: Math.min(pdf.numPages, MAX_PAGES) }, (_, index) => {
      const sheet = document.createElement("div");
      sheet.setAttribute("role", "group");
      sheet.setAttribute("aria-label", this.nameOf(index));
      sheet.style.aspectRatio = width / height;
      return sheet;
    });
    scroller.append(...this.sheets);
    scroller.hidden = box.querySelector(".pdf-tools").hidden = false;
    const near = new IntersectionObserver(
      (changes) => changes.forEach(({ target, isIntersecting }) => (isIntersecting ? this.draw(target) : this.clear(target))),
      { root: scroller, rootMargin: "100%" },
    );
    this.sheets.forEach((sheet) => near.observe(sheet));
    new ResizeObserver(() => this.redraw()).observe(scroller);
    scroller.addEventListener("scroll", () => this.showPosition(), { passive: true });
    for (const button of box.querySelectorAll("[data-zoom]")) button.addEventListener("click", () => this.zoom(Number(button.dataset.zoom)));
    this.showPosition();
  }

  nameOf(index) {
    return this.box.dataset.pageName.replace("{number}", index + 1).replace("{total}", this.pdf.numPages);
  }

  showPosition() {
    const { scrollTop, clientHeight } = this.scroller;
    const index = this.sheets.findIndex((sheet) => sheet.offsetTop + sheet.offsetHeight > scrollTop + clientHeight / 2);
    this.box.querySelector("[data-position]").textContent = this.nameOf(Math.max(index, 0));
  }

  zoom(step) {
    const { scroller } = this;
    const share = scroller.scrollTop / scroller.scrollHeight;
    this.#zoom = Math.min(Math.max(this.#zoom + step, 0), ZOOMS.length - 1);
    scroller.style.setProperty("--zoom", ZOOMS[this.#zoom]);
    scroller.scrollTop = share * scroller.scrollHeight;
    this.redraw();
  }

  redraw() {
    for (const [sheet, { width }] of this.#drawings) if (width !== sheet.clientWidth) this.draw(sheet);
  }

  async draw(sheet) {
    this.#drawings.get(sheet)?.task?.cancel();
    const drawing = { width: sheet.clientWidth };
    const isWanted = () => this.#drawings.get(sheet) === drawing;
    this.#drawings.set(sheet, drawing);
    try {
      const page = await this.pdf.getPage(this.sheets.indexOf(sheet) + 1);
      if (!isWanted()) return;
      const { width, height } = page.getViewport({ scale: 1 });
      // Twice as sharp at least, for whoever pinches to zoom.
      const sharp = (drawing.width * Math.max(devicePixelRatio, 2)) / width;
      const viewport = page.getViewport({ scale: Math.min(sharp, Math.sqrt(MAX_PIXELS / (width * height))) });
      const canvas = Object.assign(document.createElement("canvas"), { width: viewport.width, height: viewport.height });
      sheet.style.aspectRatio = width / height;
      drawing.task = page.render({ canvas, viewport });
      await drawing.task.promise;
      const words = Object.assign(document.createElement("p"), { className: "visually-hidden", textContent: await textOf(page) });
      if (isWanted()) sheet.replaceChildren(canvas, words);
      page.cleanup();
    } catch {
      if (isWanted()) this.fail();
    }
  }

  clear(sheet) {
    this.#drawings.get(sheet)?.task?.cancel();
    this.#drawings.delete(sheet);
    sheet.querySelector("canvas")?.remove();
  }
}

/** For screen readers. Safari cannot loop over a stream. */
async function textOf(page) {
  const reader = page.streamTextContent().getReader();
  let text = "";
  for (let part = await reader.read(); !part.done; part = await reader.read()) {
    text += part.value.items.map(({ str, hasEOL }) => str + (hasEOL ? "\n" : "")).join("");
  }
  return text;
}
