import { MathfieldElement } from "mathlive";

import { askParser } from "../typed/server.js";
import { keepStyled, styleAtOnce, withStylesRenamed } from "./inline-styles.js";
import { SHORTCUTS, layouts } from "./keyboard.js";

// The fonts are KaTeX's, which the page has already. Nothing is fetched.
MathfieldElement.fontsDirectory = null;
MathfieldElement.soundsDirectory = null;
MathfieldElement.computeEngine = null;
MathfieldElement.locale = document.documentElement.lang;
MathfieldElement.createHTML = withStylesRenamed;
keepStyled(document.body);

/** In LaTeX `x^23` is x² × 3, and the grammar reads it as people mean it. Braces settle it. */
const withBraces = (latex) => latex.replace(/(?<!\\)([\^_])(\\[a-zA-Z]+(?![a-zA-Z{])|[0-9a-zA-Z])/g, "$1{$2}");

/** `sqrt(x)` is no LaTeX, so the editor starts from the grader's reading where there is one. */
async function asLatex(element, input) {
  const { name, value } = input;
  if (!value.trim()) return "";
  const reading = await askParser(element, element.dataset.readingUrl, [["field", name], [name, value]]);
  if (input.value !== value) return asLatex(element, input);
  const line = new DOMParser().parseFromString(reading?.html ?? "", "text/html");
  return line.querySelector(".arithmatex")?.textContent.slice(2, -2) ?? value;
}

/** Shows the editor in place of the input, which stays the form's field. Returns what closes it. */
export async function openEditor(element) {
  const input = element.querySelector("input");
  const latex = await asLatex(element, input);
  const field = new MathfieldElement();
  field.setAttribute("aria-label", input.labels[0].textContent);
  styleAtOnce(field.shadowRoot.querySelector("span"));
  input.after(field);
  input.hidden = true;
  keepStyled(field.shadowRoot);
  styleAtOnce(field.shadowRoot.querySelector("[part=content]"));
  field.shadowRoot.querySelector("[part=keyboard-sink]").setAttribute("aria-label", input.labels[0].textContent);
  Object.assign(field, {
    inlineShortcuts: SHORTCUTS,
    menuItems: [],
    // These would close `[0 ; 1[` with a bracket of their own, and leave `x^10` after the 1.
    smartFence: false,
    smartSuperscript: false,
    // In an LMS's frame, the keyboard is otherwise left for the outer page to show.
    mathVirtualKeyboardPolicy: window === top ? "auto" : "sandboxed",
  });
  field.setValue(latex, { silenceNotifications: true });

  let shown = field.value;
  const copy = () => {
    if (field.value === shown) return;
    shown = field.value;
    input.value = withBraces(field.getValue("latex-unstyled"));
    input.dispatchEvent(new Event("input", { bubbles: true }));
  };
  field.addEventListener("input", (event) => {
    event.stopPropagation();
    copy();
  });
  // MathLive tells of an edit a moment later, which a quick Enter or click would not wait for.
  field.addEventListener("focusout", copy);
  field.addEventListener("beforeinput", (event) => {
    if (event.inputType !== "insertLineBreak") return;
    event.preventDefault();
    copy();
    mathVirtualKeyboard.hide();
    [...input.form.elements].find(({ type }) => type === "submit")?.click();
  });
  const offerKeys = () => (mathVirtualKeyboard.layouts = layouts(JSON.parse(element.dataset.notation)));
  field.addEventListener("focusin", offerKeys);
  offerKeys();
  field.focus();

  return () => {
    mathVirtualKeyboard.hide();
    field.remove();
    input.hidden = false;
    input.focus();
  };
}
