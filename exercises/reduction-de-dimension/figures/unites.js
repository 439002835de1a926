// One cloud, with its second variable in ever smaller units, standardised or not.
import { degrees, french, percent } from "./kit/elements.js";
import { Explorer } from "./kit/explorer.js";
import { ORIGIN, cloud, covariance, eigen, sum, unit } from "./kit/geometry.js";

const COUNT = 60;
const POINTS = cloud([[5 / 3, 4 / 3], [4 / 3, 5 / 3]], COUNT, COUNT - 1);
const FACTORS = [1, 1.5, 2, 3, 5, 10, 20, 50, 100];

export default function draw(root) {
  const explorer = new Explorer(root, { notch: 0, isStandardised: false });
  const chart = explorer.chart();
  explorer.key(["premier axe", "orange"]);
  explorer.slider("notch", "Multiplier x₂ par", { min: 0, max: FACTORS.length - 1, show: (notch) => french(FACTORS[notch], 1, 0) });
  explorer.toggle("isStandardised", "Centrer-réduire");
  explorer.start(({ notch, isStandardised }) => {
    const stretched = POINTS.map(([x, y]) => [x, y * FACTORS[notch]]);
    const points = isStandardised ? standardised(stretched) : stretched;
    const { values, angle } = eigen(covariance(points, COUNT - 1));
    const reach = 1.15 * Math.max(...points.flat().map(Math.abs));
    const names = isStandardised ? ["x₁ réduite", "x₂ réduite"] : undefined;
    const plot = chart({ title: "Le nuage et son premier axe, à échelles égales", x: [-reach, reach], y: [-reach, reach], names });
    plot.line(ORIGIN, unit(angle), "orange thick");
    plot.dots(points, "blue", 3);
    return [
      ["Angle du premier axe", degrees(angle), "orange"],
      ["λ₁", french(values[0], 2, 0)],
      ["λ₂", french(values[1], 3, 0)],
      ["Part du premier axe", percent(values[0] / sum(values), 3)],
    ];
  });
}

function standardised(points) {
  const C = covariance(points, COUNT - 1);
  return points.map((point) => point.map((value, j) => value / Math.sqrt(C[j][j])));
}
