// The exam marks projected on a line that turns: what the variance gains, the error loses.
import { degrees, french } from "./kit/elements.js";
import { Explorer } from "./kit/explorer.js";
import { angleOf, covariance, dot, eigen, mean, offset, projection, step, sum, unit, varianceAlong } from "./kit/geometry.js";

const MARKS = [[33, 31], [37, 29], [34, 33], [39, 33], [41, 32], [38, 36], [40, 40], [46, 37], [45, 40], [47, 39]];
const CENTRE = mean(MARKS);
const S = covariance(MARKS, MARKS.length);
const BEST = eigen(S);
const FRAME = { title: "Les dix étudiants, projetés sur la droite choisie", x: [30, 50], y: [25, 45], names: ["analyse x₁", "algèbre x₂"] };

const squared = (vector) => dot(vector, vector);

export default function draw(root) {
  const explorer = new Explorer(root, { angle: 0, student: 1 });
  const chart = explorer.chart({ onDrag: (point) => ({ angle: Math.round(angleOf(offset(point, CENTRE))) }) });
  explorer.key(["droite de projection", "orange"], ["erreurs", "muted dashed"]);
  explorer.slider("angle", "Angle de la droite", { min: 0, max: 180, show: degrees });
  explorer.slider("student", "Étudiant suivi", { min: 1, max: MARKS.length, show: (number) => `n°\u00a0${number}` });
  explorer.buttons({ "Meilleur axe": () => ({ angle: BEST.angle }), "Pire axe": () => ({ angle: BEST.angle + 90 }) });
  explorer.start(({ angle, student }) => {
    drawCloud(chart(FRAME), unit(angle), MARKS[student - 1]);
    return readouts(unit(angle), MARKS[student - 1]);
  });
}

function drawCloud(plot, axis, followed) {
  const feet = MARKS.map((point) => projection(point, CENTRE, axis));
  const foot = projection(followed, CENTRE, axis);
  plot.area([CENTRE, foot, followed], "green wash");
  plot.line(CENTRE, axis, "orange thick");
  MARKS.forEach((point, i) => plot.path([point, feet[i]], "muted dashed"));
  plot.path([CENTRE, followed], "green");
  plot.path([followed, foot], "green thick");
  plot.dots(feet, "orange hollow", 3);
  plot.dots(MARKS, "blue", 4);
  plot.dots([followed], "green", 5.5);
  plot.dots([CENTRE], "hollow", 4);
  const error = offset(followed, foot);
  if (squared(error) > 1) plot.text(step(step(foot, error, 0.5), axis, 0.7 * (Math.sign(dot(offset(foot, CENTRE), axis)) || 1)), "e", "green bold", { dy: 4 });
}

function readouts(axis, followed) {
  const errorOf = (point) => squared(offset(point, projection(point, CENTRE, axis)));
  const [variance, error] = [varianceAlong(S, axis), sum(MARKS.map(errorOf)) / MARKS.length];
  const away = offset(followed, CENTRE);
  return [
    ["Variance projetée", french(variance), "orange"],
    ["Erreur quadratique moyenne", french(error)],
    ["Somme", french(variance + error)],
    [`Maximum, à ${degrees(BEST.angle)}`, french(BEST.values[0])],
    ["Étudiant\u00a0: distance²", french(squared(away)), "green"],
    ["z² + e²", `${french(dot(away, axis) ** 2)} + ${french(errorOf(followed))}`, "green"],
  ];
}
