import { enhance } from "../enhance.js";

/** Comments are saved with no reload, so what is typed in the rubric stays. The arrows move between lines. */
export default function (section) {
  const box = () => section.querySelector(".new-comment");
  const numberOf = (line) => section.querySelector(`#L${Number(line)} > .line-number`);
  let isSaving = false;

  function ready() {
    for (const link of section.querySelectorAll(".line-number")) link.tabIndex = link.textContent === "1" ? 0 : -1;
    box().querySelector("[data-cancel]").hidden = false;
  }

  function openAt(line) {
    box().elements.line.value = line;
    numberOf(line)?.parentElement.append(box());
  }

  /** Resolves to whether it is saved. With no page of ours in reply, the browser sends the form and shows why. */
  async function save(form, submitter) {
    if (isSaving) return false;
    isSaving = true;
    const body = new URLSearchParams(new FormData(form, submitter));
    const reply = await fetch(form.action, { method: "POST", body }).catch(() => null);
    const page = new DOMParser().parseFromString((await reply?.text().catch(() => "")) ?? "", "text/html");
    const fresh = page.querySelector("[data-script=line-comments]");
    isSaving = false;
    if (!fresh) {
      form.dataset.native = "";
      form.requestSubmit(submitter);
      return false;
    }
    const unsent = edited().filter((field) => field.form !== form);
    section.replaceChildren(...fresh.childNodes);
    for (const { id, value, form: old } of unsent) {
      const field = id ? document.getElementById(id) : reply.ok && box().elements.text;
      if (!field) continue;
      field.value = value;
      if (id) field.closest("details").open = true;
      else openAt(old.elements.line.value);
    }
    ready();
    (reply.ok ? numberOf(body.get("line")) : box().elements.text)?.focus();
    await enhance(section);
    return reply.ok;
  }

  const edited = () => [...section.querySelectorAll("textarea")].filter((field) => field.value.trim() !== field.defaultValue.trim());

  section.addEventListener("click", (event) => {
    const link = event.target.closest(".line-number");
    if (link) {
      event.preventDefault();
      openAt(link.textContent);
      box().elements.text.focus();
    } else if (event.target.closest("[data-cancel]")) {
      numberOf(box().elements.line.value)?.focus();
      box().elements.text.value = box().elements.line.value = "";
      box().elements.comment_id?.remove();
      section.append(box());
    }
  });
  section.addEventListener("focusin", ({ target }) => {
    if (!target.matches(".line-number")) return;
    for (const link of section.querySelectorAll(".line-number[tabindex='0']")) link.tabIndex = -1;
    target.tabIndex = 0;
  });
  section.addEventListener("keydown", (event) => {
    const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
    if (step && event.target.matches(".line-number")) {
      event.preventDefault();
      numberOf(Number(event.target.textContent) + step)?.focus();
    } else if (event.key === "Enter" && (event.ctrlKey || event.metaKey) && event.target.form) {
      event.preventDefault();
      event.stopPropagation();
      event.target.form.requestSubmit();
    }
  });
  section.addEventListener("submit", (event) => {
    if ("native" in event.target.dataset) return;
    event.preventDefault();
    save(event.target, event.submitter);
  });
  // Saving the rubric leaves the page, so a comment that is still being typed goes first.
  const rubric = document.querySelector("[data-script=marking]");
  rubric?.addEventListener("submit", async (event) => {
    const form = edited()[0]?.form;
    if (!form) return;
    event.preventDefault();
    if (form.reportValidity() && (await save(form))) rubric.requestSubmit();
  });
  ready();
}
