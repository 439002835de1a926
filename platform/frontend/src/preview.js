// `ardoise preview`: reloads the page once the author's files have changed.
const { changes, stamp } = document.querySelector("[data-changes]").dataset;

async function check() {
  const current = await fetch(changes).then((reply) => reply.text(), () => stamp);
  if (current === stamp) setTimeout(check, 400);
  else location.reload();
}

check();
