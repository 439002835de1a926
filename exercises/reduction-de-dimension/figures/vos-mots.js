// The drawing of `analogies`: the words, ranked by the student's cosine with the target.
import { compare, numbers } from "./kit/comparison.js";
import { addStyle, french, html } from "./kit/elements.js";

const LONGEST_ANSWER = 40;

addStyle(`
  ol { margin: 0; padding: 0; list-style: none; }
  li { display: grid; grid-template-columns: 3.7rem 1fr auto; gap: 0.5rem; align-items: center; min-height: 1.6rem; font-variant-numeric: tabular-nums; }
  li > :last-child { min-width: 3rem; padding-right: 2px; text-align: right; }
  .track { position: relative; height: 1.6rem; background: linear-gradient(var(--border) 0 0) var(--zero) / 1px 100% no-repeat; }
  .track span { position: absolute; inset-block: 0.4rem; background: var(--blue); }
  .asked { color: var(--muted); font-style: italic; }
  .asked .track span { background: var(--border); opacity: 0.5; }
  .chosen { color: var(--orange); font-weight: 700; }
  .chosen .track span { background: var(--orange); }
`);

export default function draw(root, data) {
  const { words, asked } = data.expected;
  compare(root, data, {
    subject: `Le cosinus de chaque mot avec ${asked[0]} − ${asked[1]} + ${asked[2]}. Les trois mots de la question, en italique, sont exclus.`,
    read(value) {
      const cosines = numbers(value?.cosines, words.length);
      return cosines && { cosines, answer: value.answer };
    },
    draw(holder, { cosines, answer }) {
      const ranked = words.map((word, i) => [word, cosines[i]]).sort((a, b) => b[1] - a[1]);
      const range = [Math.min(0, ...cosines), Math.max(1, ...cosines)];
      const styleOf = (word) => (word === answer ? "chosen" : asked.includes(word) ? "asked" : "");
      holder.replaceChildren(html("ol", {}, ...ranked.map(([word, cosine]) => row(word, cosine, range, styleOf(word)))));
      return typeof answer === "string" ? `Mot choisi\u00a0: «\u00a0${answer.slice(0, LONGEST_ANSWER)}\u00a0».` : "Aucun mot n’est renvoyé.";
    },
  });
}

function row(word, cosine, [low, high], style) {
  const place = (value) => (100 * (value - low)) / (high - low);
  const bar = html("span", { style: `left: ${place(Math.min(0, cosine))}%; right: ${100 - place(Math.max(0, cosine))}%` });
  const track = html("span", { class: "track", style: `--zero: ${place(0)}%` }, bar);
  return html("li", { class: style }, html("span", {}, word), track, html("span", {}, french(cosine, 3)));
}
