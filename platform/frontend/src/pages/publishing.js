// Compiling a course takes seconds, during which the page would seem to ignore the click.
export default function (page) {
  for (const sign of page.querySelectorAll("[data-waiting]")) {
    const form = sign.closest("form");
    const show = (isBusy) => {
      form.querySelector("button").disabled = isBusy;
      sign.textContent = isBusy ? sign.dataset.waiting : "";
    };
    form.addEventListener("submit", () => show(true));
    window.addEventListener("pageshow", () => show(false));
  }
}
