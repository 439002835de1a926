/** Spares a click: hands a choice back to the LMS, or leaves its frame if the browser allows. */
export default function goOn(element) {
  if (element instanceof HTMLFormElement) return element.submit();
  const link = element.querySelector("a");
  const tab = window.open(link.href);
  if (!tab) return;
  tab.opener = null;
  element.querySelector("[role=status]").hidden = false;
  link.classList.remove("primary");
}
