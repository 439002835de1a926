/** Proposes the browser's own zone. */
export default function proposeZone(select) {
  select.value = Intl.DateTimeFormat().resolvedOptions().timeZone;
}
