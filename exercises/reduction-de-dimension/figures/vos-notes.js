// The drawing of `recommandation`: the table of ratings, completed by the student's factors.
import { compare, numbers } from "./kit/comparison.js";
import { addStyle, french, html } from "./kit/elements.js";
import { sum } from "./kit/geometry.js";

const NOTICEABLE = 0.005;

addStyle(`
  table { width: 100%; border-spacing: 3px; table-layout: fixed; font-size: 14px; font-variant-numeric: tabular-nums; text-align: center; }
  th { color: var(--muted); font-weight: 400; }
  thead td { width: 1.7rem; }
  tbody td { position: relative; height: 2.1rem; padding: 0; overflow: hidden; border-radius: 4px; isolation: isolate; white-space: nowrap; }
  tbody td::before { content: ""; position: absolute; inset: 0; z-index: -1; background: var(--blue); opacity: calc(0.03 + 0.33 * var(--level)); }
  .predicted { outline: 2px solid var(--orange); outline-offset: -2px; font-weight: 700; }
  .differs { text-decoration: underline wavy var(--wrong) 1px; text-underline-offset: 3px; }
`);

export default function draw(root, data) {
  const { notes } = data.expected;
  compare(root, data, {
    subject: "Les notes de cinq utilisateurs pour cinq films, après 50 tours avec γ = 0,1. Les notes prédites sont encadrées.",
    read: (value) => numbers(value?.predictions, notes.flat().length),
    draw(holder, predictions, right) {
      const cells = notes.flat().map((known, i) => ({ known, value: predictions[i], differs: Math.abs(predictions[i] - right[i]) > NOTICEABLE }));
      holder.replaceChildren(table(cells, notes[0].length));
      return caption(cells);
    },
  });
}

function table(cells, width) {
  const films = Array.from({ length: width }, (_, i) => html("th", { scope: "col" }, `F${i + 1}`));
  const rows = Array.from({ length: cells.length / width }, (_, u) =>
    html("tr", {}, html("th", { scope: "row" }, `U${u + 1}`), ...cells.slice(u * width, (u + 1) * width).map(cell)));
  return html("table", {}, html("thead", {}, html("tr", {}, html("td"), ...films)), html("tbody", {}, ...rows));
}

function cell({ known, value, differs }) {
  const level = Math.min(Math.max((value - 1) / 4, 0), 1);
  const classes = `${known === null ? "predicted" : ""} ${differs ? "differs" : ""}`;
  const text = Math.abs(value) < 1000 ? french(value, Math.abs(value) < 10 ? 2 : 0) : `${value < 0 ? "−" : ""}…`;
  return html("td", { class: classes, style: `--level: ${level}`, title: known === null ? "note prédite" : `note connue\u00a0: ${known}` }, text);
}

function caption(cells) {
  const squares = cells.filter(({ known }) => known !== null).map(({ known, value }) => (value - known) ** 2);
  const count = cells.filter(({ differs }) => differs).length;
  const differences = count > 1 ? ` Les ${count} cases soulignées diffèrent.` : count ? " La case soulignée diffère." : "";
  return `RMSE sur les notes connues\u00a0: ${french(Math.sqrt(sum(squares) / squares.length))}.${differences}`;
}
