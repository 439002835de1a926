// A spectrum, and what keeping its first k components keeps and drops.
import { french, percent } from "./kit/elements.js";
import { Explorer } from "./kit/explorer.js";
import { eigen, sum } from "./kit/geometry.js";

const THRESHOLD = 0.9;
const SPECTRA = {
  "cinq variables": [4.2, 2.6, 1.4, 0.6, 0.2],
  "nuage incliné": eigen([[1, 1], [1, 4]]).values,
  "points alignés": eigen([[1, 1], [1, 1]]).values,
};

const keptShare = (spectrum, k) => sum(spectrum.slice(0, k)) / sum(spectrum);

export default function draw(root) {
  const explorer = new Explorer(root, { name: "cinq variables", k: 1 });
  const chart = explorer.chart();
  explorer.key(["valeurs propres λ", "blue bars"], ["part cumulée", "orange"], [`seuil de ${percent(THRESHOLD)}`, "muted dashed"]);
  explorer.slider("k", "Composantes gardées", { min: 1, max: ({ name }) => SPECTRA[name].length, show: (k) => `k = ${k}` });
  explorer.choice("name", "Données", Object.keys(SPECTRA));
  explorer.start(({ name, k }) => {
    const spectrum = SPECTRA[name];
    const plot = chart({
      title: "Part de variance de chaque composante, et part cumulée", names: ["composante", "part de variance (%)"],
      x: [0.4, spectrum.length + 0.6], y: [0, 108], height: 230, xTicks: spectrum.map((_, i) => i + 1), yTicks: [0, 25, 50, 75, 100],
    });
    drawScree(plot, spectrum, k);
    return [
      ["Part gardée", percent(keptShare(spectrum, k)), "orange"],
      ["Somme des λ écartées", french(sum(spectrum.slice(k)), 3, 0)],
      ["Seuil atteint", keptShare(spectrum, k) >= THRESHOLD ? "oui" : "non"],
    ];
  });
}

function drawScree(plot, spectrum, k) {
  const totals = spectrum.map((_, i) => [i + 1, 100 * keptShare(spectrum, i + 1)]);
  spectrum.forEach((value, i) => {
    const [left, right, top] = [i + 0.7, i + 1.3, (100 * value) / sum(spectrum)];
    plot.area([[left, 0], [left, top], [right, top], [right, 0]], i < k ? "blue" : "muted faint");
    plot.text([i + 1, top], french(value, 2, 0), i < k ? "blue" : "muted", { dx: i ? 0 : -12, dy: i ? -7 : -9 });
  });
  plot.path(plot.x.map((x) => [x, 100 * THRESHOLD]), "muted dashed");
  plot.path(totals, "orange thick");
  plot.dots(totals, "orange hollow", 4);
  plot.dots([totals[k - 1]], "orange", 6);
}
