/** Marking without a pointer: the focus starts on the rubric, and Ctrl+Enter saves from anywhere. */
export default function (form) {
  const first = form.querySelector("[aria-invalid]") ?? form.querySelector("[data-first]");
  // A long answer is read from its top. Typing then brings the field into view.
  if (!document.querySelector("[autofocus]")) {
    first.focus({ preventScroll: !first.hasAttribute("aria-invalid") });
    first.select();
  }
  form.querySelector("[data-shortcut]").hidden = !matchMedia("(pointer: fine)").matches;
  document.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || !(event.ctrlKey || event.metaKey)) return;
    event.preventDefault();
    if (!event.repeat) form.requestSubmit();
  });
}
