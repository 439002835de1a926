/** Lets `area` fill the window, and returns the function that toggles it. */
export function offerFullScreen(button, area) {
  const isFull = () => area.classList.contains("full-screen");
  const label = () => {
    button.lastElementChild.textContent = isFull() ? button.dataset.leave : button.dataset.enter;
  };
  const show = (wanted) => {
    // The button is replaced whenever the answer is drawn again.
    if (wanted === isFull() || !button.isConnected) return;
    area.classList.toggle("full-screen", wanted);
    label();
    document.activeElement.scrollIntoView({ block: "nearest" });
  };
  const toggle = () => show(!isFull());
  button.hidden = false;
  label();
  button.addEventListener("click", toggle);
  document.addEventListener("keydown", ({ key, defaultPrevented }) => key === "Escape" && !defaultPrevented && show(false));
  // The focus must not go on to something that is covered.
  document.addEventListener("focusin", ({ target }) => area.contains(target) || show(false));
  return toggle;
}
