/** The day in the box is the one that is sent, even if its dates were not shown first. */
export default function start(form) {
  form.addEventListener("submit", () => (form.elements.first_day.value = document.querySelector("#first_day").value));
}
