import { readBack } from "../typed/read-back.js";

export default function formula(element) {
  readBack(element);
  const button = element.querySelector(".editor-switch");
  // Without adopted style sheets, MathLive writes style elements, which our policy refuses.
  if (!button || !("adoptedStyleSheets" in document)) return;
  const failure = element.querySelector(".editor-failure");
  let close;
  button.hidden = false;
  button.addEventListener("click", async () => {
    if (button.hasAttribute("aria-busy")) return;
    button.setAttribute("aria-busy", "true");
    const editor = await import("../formula/math-editor.js").catch(() => null);
    failure.hidden = Boolean(editor);
    try {
      close = close ? close() : await editor?.openEditor(element);
    } finally {
      button.textContent = close ? button.dataset.toText : button.dataset.toEditor;
      button.removeAttribute("aria-busy");
    }
  });
}
