// The variance aᵀCa along a unit vector that turns, between the two eigenvalues.
import { degrees, french, pair } from "./kit/elements.js";
import { Explorer } from "./kit/explorer.js";
import { ORIGIN, angleOf, cloud, covariance, eigen, projection, step, unit, varianceAlong } from "./kit/geometry.js";

const COUNT = 40;
const CLOUDS = {
  incliné: cloud([[1, 1], [1, 4]], COUNT, COUNT - 1),
  plat: cloud([[1, 1], [1, 1]], COUNT, COUNT - 1),
};
const CLOUD_FRAME = { title: "Le nuage, ses deux axes principaux et la direction choisie", x: [-4.5, 4.5], y: [-5, 5] };
const CURVE_FRAME = {
  title: "La variance selon l’angle", x: [0, 180], y: [-0.4, 5], height: 64,
  names: ["angle (degrés)", "variance"], xTicks: [0, 45, 90, 135, 180], yTicks: [0, 2, 4],
};

const matrixOf = (name) => covariance(CLOUDS[name], COUNT - 1);

export default function draw(root) {
  const explorer = new Explorer(root, { name: "incliné", angle: 0 });
  const cloudChart = explorer.chart({ onDrag: (point) => ({ angle: Math.round(angleOf(point)) }) });
  explorer.key(["direction a", "orange"], ["axes principaux", "green dashed"], ["carré unité", "muted"]);
  const curveChart = explorer.chart({ isAside: true });
  const turnTo = (extra) => ({ name }) => ({ angle: eigen(matrixOf(name)).angle + extra });
  explorer.slider("angle", "Angle de la direction", { min: 0, max: 180, show: degrees });
  explorer.choice("name", "Nuage", Object.keys(CLOUDS));
  explorer.buttons({ "Premier axe": turnTo(0), "Second axe": turnTo(90) });
  explorer.start(({ name, angle }) => {
    const C = matrixOf(name);
    const { values, angle: first } = eigen(C);
    drawCloud(cloudChart(CLOUD_FRAME), CLOUDS[name], first, unit(angle));
    drawCurve(curveChart(CURVE_FRAME), C, angle);
    return [
      ["Direction a", pair(unit(angle))],
      ["Variance aᵀCa", french(varianceAlong(C, unit(angle)), 3), "orange"],
      ["Maximum λ₁", french(values[0], 3)],
      ["Minimum λ₂", french(values[1], 3)],
    ];
  });
}

function drawCloud(plot, points, first, axis) {
  const feet = points.map((point) => projection(point, ORIGIN, axis));
  const square = [ORIGIN, [1, 0], [1, 1], [0, 1], ORIGIN];
  plot.area(square, "muted wash");
  plot.path(square, "muted");
  [first, first + 90].forEach((angle, index) => {
    plot.line(ORIGIN, unit(angle), "green dashed");
    plot.text(step(ORIGIN, unit(angle), 4.1), ["v₁", "v₂"][index], "green bold", { dx: index ? 0 : -15, dy: index ? -9 : 0 });
  });
  points.forEach((point, i) => plot.path([point, feet[i]], "muted faint"));
  plot.line(ORIGIN, axis, "orange");
  plot.dots(points, "blue", 3);
  plot.dots(feet, "orange", 2.3);
  plot.arrow(ORIGIN, axis);
}

function drawCurve(plot, C, angle) {
  const at = (t) => [t, varianceAlong(C, unit(t))];
  for (const value of eigen(C).values) plot.path([[0, value], [180, value]], "green dashed");
  plot.path(Array.from({ length: 91 }, (_, i) => at(2 * i)), "blue thick");
  plot.dots([at(angle)], "orange", 5);
}
