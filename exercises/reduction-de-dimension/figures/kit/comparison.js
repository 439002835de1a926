// What a student's code gave, beside the right result. The first may be anything at all.
import { addStyle, html } from "./elements.js";
import { keepDrawn } from "./plot.js";

addStyle(`
  .comparison { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(14.5rem, 100%), 1fr)); gap: 1rem 1.5rem; }
  .comparison > * { min-width: 0; }
  .chart { overflow: hidden; }
  h2 { margin: 0 0 0.3rem; color: var(--muted); font-size: 0.78rem; letter-spacing: 0.07em; text-transform: uppercase; }
  p { margin: 0.4rem 0 0; overflow-wrap: anywhere; }
  .subject { margin: 0 0 0.7rem; }
  .failure { padding: 1rem; border: 1px dashed var(--border); border-radius: var(--radius); color: var(--muted); }
`);

const FAILURE = "Rien à dessiner pour l’instant\u00a0: sur ces données, votre code échoue ou ne renvoie pas un résultat de la forme demandée.";

/** The `count` finite numbers in a list, nested or not, or else null. */
export function numbers(value, count) {
  const flat = [value].flat(3);
  return flat.length === count && flat.every(Number.isFinite) ? flat : null;
}

/** `read(value)` gives what `draw(holder, result, right)` needs, or null. `draw` returns a caption. */
export function compare(root, { got, expected }, { subject, read, draw }) {
  const right = read(expected);
  const sides = html("div", { class: "comparison" });
  root.append(html("p", { class: "subject" }, subject), sides);
  const panels = [["Votre code", read(got)], ["Résultat attendu", right]].map(([title, result]) => {
    const [holder, caption] = [html("div", { class: "chart" }), html("p")];
    const content = result ? [holder, caption] : [html("p", { class: "failure" }, FAILURE)];
    sides.append(html("section", { "aria-label": title }, html("h2", {}, title), ...content));
    return { holder, caption, result };
  });
  for (const { holder, caption, result } of panels) {
    if (result) keepDrawn(holder, () => caption.replaceChildren(draw(holder, result, right)));
  }
}
