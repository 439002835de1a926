export default function (page) {
  const print = page.querySelector("[data-print]");
  if (print) {
    print.hidden = false;
    print.addEventListener("click", () => window.print());
  }

  const all = page.querySelector("[data-tick-all]");
  if (all) {
    const boxes = [...page.querySelectorAll('input[name="person"]')];
    all.hidden = false;
    all.form.addEventListener("change", ({ target }) => {
      if (target === all) for (const box of boxes) box.checked = all.checked;
      all.checked = boxes.every((box) => box.checked);
      all.indeterminate = !all.checked && boxes.some((box) => box.checked);
    });
  }
}
