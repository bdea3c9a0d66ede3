// Arithmetic on points.

/** @type {(a: Point, b: Point) => Point} */
export const plus = (a, b) => [a[0] + b[0], a[1] + b[1]];

/** @type {(a: Point, b: Point) => Point} */
export const minus = (a, b) => [a[0] - b[0], a[1] - b[1]];

/** @type {(point: Point, factor: number) => Point} */
export const times = ([x, y], factor) => [x * factor, y * factor];

/** @type {(a: Point, b: Point) => number} */
export const distance = (a, b) => Math.hypot(...minus(a, b));

/** @type {(point: Point) => Point} */
export const whole = ([x, y]) => [Math.round(x), Math.round(y)];

/**
 * Clockwise on screen.
 * @type {(point: Point, degrees: number) => Point}
 */
export const turned = ([x, y], degrees) => {
  const angle = (degrees * Math.PI) / 180;
  return [x * Math.cos(angle) - y * Math.sin(angle), x * Math.sin(angle) + y * Math.cos(angle)];
};

/** @type {(offset: Point) => number} */
export const degreesOf = ([x, y]) => (Math.atan2(y, x) * 180) / Math.PI;

/**
 * @param {Point} point
 * @param {Point} a
 * @param {Point} b
 */
export function distanceToSegment(point, a, b) {
  const [x, y] = minus(point, a);
  const along = minus(b, a);
  const fraction = (x * along[0] + y * along[1]) / (along[0] ** 2 + along[1] ** 2) || 0;
  return distance(point, plus(a, times(along, Math.min(1, Math.max(0, fraction)))));
}

/**
 * From a point to each piece of a line through `points`. One point alone is a piece.
 * @param {Point} point
 * @param {Point[]} points
 */
export function distancesTo(point, points) {
  const starts = points.length > 1 ? points.slice(0, -1) : points;
  return starts.map((start, index) => distanceToSegment(point, start, points[index + 1] ?? start));
}

/**
 * Ramer-Douglas-Peucker: the fewest of the points that stay within `tolerance` of all.
 * @param {Point[]} points
 * @param {number} tolerance
 * @returns {Point[]}
 */
export function simplified(points, tolerance) {
  const first = points[0];
  const last = points.at(-1);
  if (!first || !last || points.length < 3) {
    return points;
  }
  const errors = points.map((point) => distanceToSegment(point, first, last));
  const worst = Math.max(...errors);
  if (worst <= tolerance) {
    return [first, last];
  }
  const split = errors.indexOf(worst);
  const head = simplified(points.slice(0, split + 1), tolerance);
  return [...head.slice(0, -1), ...simplified(points.slice(split), tolerance)];
}
