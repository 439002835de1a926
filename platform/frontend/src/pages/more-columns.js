/** Counts the columns that hide behind the grid's names and its total, and scrolls to them. */
export default function (cue) {
  const frame = cue.nextElementSibling;
  const [names, ...others] = frame.querySelectorAll("thead th");
  const total = others.pop();
  const [left, right] = cue.querySelectorAll("button");
  const box = (cell) => cell.getBoundingClientRect();
  // Half a pixel of rounding hides nothing.
  const hidden = () => {
    const [start, end] = [box(names).right - 1, box(total).left + 1];
    const shown = others.map(box).filter(({ width }) => width);
    return { left: shown.filter((one) => one.left < start), right: shown.filter((one) => one.right > end) };
  };

  function count() {
    const columns = hidden();
    for (const [button, other] of [[left, right], [right, left]]) {
      const { length } = columns[button.dataset.side];
      if (!length && button === document.activeElement) (other.hidden ? frame : other).focus({ preventScroll: true });
      button.hidden = !length;
      button.querySelector("[data-count]").textContent = length;
      frame.classList.toggle(`more-${button.dataset.side}`, length > 0);
    }
  }

  // The first column that is cut comes to the far side, unless it is there already and too wide.
  const room = () => box(total).left - box(names).right;
  left.addEventListener("click", () => frame.scrollBy(Math.min(hidden().left.at(-1).right - box(total).left, -room() / 2), 0));
  right.addEventListener("click", () => frame.scrollBy(Math.max(hidden().right[0].left - box(names).right, room() / 2), 0));
  frame.addEventListener("scroll", count, { passive: true });
  const sizes = new ResizeObserver(() => requestAnimationFrame(count));
  for (const element of [frame, frame.firstElementChild]) sizes.observe(element);
}
