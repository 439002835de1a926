/** Asks the grader's own parser about a typed answer. Null if the server gives no reply. */
export async function askParser(element, url, fields) {
  const token = element.closest("form")?.elements.csrf_token?.value;
  try {
    const reply = await fetch(url, {
      method: "POST",
      body: new URLSearchParams([["csrf_token", token], ["notation", element.dataset.notation], ...fields]),
      headers: { "X-Fragment": "question" },
    });
    return reply.ok ? await reply.json() : null;
  } catch {
    return null;
  }
}
