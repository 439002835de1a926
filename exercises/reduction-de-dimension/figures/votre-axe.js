// The drawing of `composante-principale`: the student's first axis over the cloud.
import { compare, numbers } from "./kit/comparison.js";
import { degrees, french, pair } from "./kit/elements.js";
import { angleOf, mean, projection, step, unit } from "./kit/geometry.js";
import { Plot } from "./kit/plot.js";

const FRAME = { title: "Le nuage et son premier axe", x: [30, 50], y: [27, 43], names: ["analyse", "algèbre"] };

export default function draw(root, data) {
  compare(root, data, {
    subject: "Le premier axe des notes d’examen, après 50 itérations. La flèche a pour longueur √λ.",
    read,
    draw: (holder, result) => drawAxis(new Plot(holder, FRAME), data.expected.points, result),
  });
}

function read(value) {
  const [eigenvalue, vector] = [numbers(value?.pair?.[0], 1), numbers(value?.pair?.[1], 2)];
  return eigenvalue && vector?.some(Boolean) ? { eigenvalue: eigenvalue[0], vector } : null;
}

function drawAxis(plot, points, { eigenvalue, vector }) {
  const [centre, axis] = [mean(points), unit(angleOf(vector))];
  for (const point of points) plot.path([point, projection(point, centre, axis)], "muted dashed");
  plot.line(centre, axis, "orange");
  // An arrow that leaves the chart says enough, however long it is.
  if (eigenvalue > 0) plot.arrow(centre, step(centre, axis, Math.min(Math.sqrt(eigenvalue), 50)), "orange");
  plot.dots(points, "blue");
  plot.dots([centre], "hollow");
  return `λ = ${french(eigenvalue, 2, 0)} et v = ${pair(vector)}, à\u00a0${degrees(angleOf(vector))}.`;
}
