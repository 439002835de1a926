// A cloud that leaves the origin: without centring, the first axis turns towards its mean.
import { degrees, french } from "./kit/elements.js";
import { Explorer } from "./kit/explorer.js";
import { ORIGIN, cloud, covariance, eigen, mean, moments, step, unit } from "./kit/geometry.js";

const COUNT = 40;
// With the divisor n, XᵀX/n is exactly C + μμᵀ.
const POINTS = cloud([[1, 1], [1, 4]], COUNT, COUNT);
const FRAME = { title: "Le nuage décalé, et son premier axe avec et sans centrage", x: [-3, 13], y: [-5.5, 5.5] };

export default function draw(root) {
  const explorer = new Explorer(root, { shift: 2 });
  const chart = explorer.chart();
  explorer.key(["avec centrage", "green dashed"], ["sans centrage", "orange"]);
  explorer.slider("shift", "Point moyen", { min: 0, max: 10, step: 0.5, show: (shift) => `(${french(shift, 1, 0)}\u00a0; 0)` });
  explorer.buttons({ "Centrer le nuage": () => ({ shift: 0 }) });
  explorer.start(({ shift }) => {
    const points = POINTS.map((point) => step(point, [1, 0], shift));
    // Rounded first, so that the gap shown is the difference of the angles shown.
    const [centred, raw] = [covariance, moments].map((matrix) => Number(eigen(matrix(points, COUNT)).angle.toFixed(2)));
    drawAxes(chart(FRAME), points, centred, raw);
    return [
      ["Axe avec centrage", degrees(centred), "green"],
      ["Axe sans centrage", degrees(raw), "orange"],
      ["Écart", degrees(Math.abs(centred - raw))],
    ];
  });
}

function drawAxes(plot, points, centred, raw) {
  plot.dots(points, "blue", 3);
  plot.line(ORIGIN, unit(raw), "orange thick");
  plot.line(mean(points), unit(centred), "green thick dashed");
  plot.dots([ORIGIN], "", 4);
  plot.dots([mean(points)], "hollow", 4.5);
  plot.text(ORIGIN, "origine", "", { dx: -6, dy: -7, anchor: "end" });
}
