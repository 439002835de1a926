// Plane vectors, 2×2 covariances, and clouds of points.

export const ORIGIN = [0, 0];

export const dot = (a, b) => a[0] * b[0] + a[1] * b[1];
export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const step = (from, direction, length) => [from[0] + length * direction[0], from[1] + length * direction[1]];
export const offset = (point, from) => step(point, from, -1);
export const unit = (angle) => [Math.cos((angle * Math.PI) / 180), Math.sin((angle * Math.PI) / 180)];
export const mean = (points) => [0, 1].map((j) => sum(points.map((point) => point[j])) / points.length);

/** Of an axis, so from 0 to 180 degrees. */
export const angleOf = ([x, y]) => ((Math.atan2(y, x) * 180) / Math.PI + 180) % 180;

export const projection = (point, centre, axis) => step(centre, axis, dot(offset(point, centre), axis));

/** XᵀX / divisor, with no centring. */
export const moments = (points, divisor) =>
  [0, 1].map((i) => [0, 1].map((j) => sum(points.map((point) => point[i] * point[j])) / divisor));

export function covariance(points, divisor) {
  const centre = mean(points);
  return moments(points.map((point) => offset(point, centre)), divisor);
}

export const varianceAlong = (matrix, axis) => dot(axis, matrix.map((row) => dot(row, axis)));

/** The eigenvalues of a symmetric matrix, downwards, and the angle of its first axis. */
export function eigen([[a, b], [, d]]) {
  const [middle, radius] = [(a + d) / 2, Math.hypot((a - d) / 2, b)];
  const angle = ((Math.atan2(2 * b, a - d) * 90) / Math.PI + 180) % 180;
  return { values: [middle + radius, middle - radius], angle };
}

function cholesky([[a, b], [, d]]) {
  const first = Math.sqrt(a);
  return [[first, 0], [b / first, Math.sqrt(Math.max(0, d - (b * b) / a))]];
}

/** A centred cloud with exactly this covariance: a sunflower of points, whitened, then coloured. */
export function cloud(matrix, count, divisor) {
  const seeds = Array.from({ length: count }, (_, i) =>
    step(ORIGIN, unit(137.508 * i), Math.sqrt(-2 * Math.log(1 - (i + 0.5) / (count + 3)))));
  const centre = mean(seeds);
  const [[[a], [b, c]], colour] = [cholesky(covariance(seeds, divisor)), cholesky(matrix)];
  const white = seeds.map((seed) => offset(seed, centre)).map(([x, y]) => [x / a, (y - (b * x) / a) / c]);
  return white.map((point) => colour.map((row) => dot(row, point)));
}
