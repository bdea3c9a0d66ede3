// The shapes of obstacles, zones and erasures: where they are, and their values once they are changed.

import { distance, distancesTo, minus, plus, whole } from "./points.js";
import { set } from "./scene.js";
import { inUnitsOf, isTable, listOf, numberOf, rounded, tableOf } from "./values.js";

/** @type {ShapeKey[]} */
export const SHAPE_KEYS = ["circle", "rect", "polygon", "path"];

/**
 * @param {Entry} entry
 * @returns {Shape[]}
 */
export function shapesOf(entry) {
  if (entry.section === "route") {
    return waypointsOf(entry);
  }
  return SHAPE_KEYS.flatMap((key) => {
    const value = entry.table[key];
    const isList = Array.isArray(value) && key !== "polygon";
    const values = isList ? value : listOf(value === undefined ? null : [value]);
    return values.map((value, slot) => ({ entry, key, slot: isList ? slot : null, value }));
  });
}

/**
 * Each that is a point, and not a name, as a path of that one point.
 * @param {Entry} route
 * @returns {Shape[]}
 */
function waypointsOf(route) {
  return listOf(route.table.through).flatMap((point, slot) => {
    const value = { points: [point], width: route.table.width ?? 0 };
    return typeof point === "object" ? [{ entry: route, key: "path", slot, value }] : [];
  });
}

/**
 * @param {Shape} shape
 * @param {Json} changed
 */
export function reshaping({ entry, key, slot, value: former }, changed) {
  const value = inUnitsOf(former, changed);
  if (entry.section === "route") {
    return set(entry, "through", listOf(entry.table.through).with(slot ?? 0, writtenPoints(value)[0] ?? null));
  }
  return set(entry, key, slot === null ? value : listOf(entry.table[key]).with(slot, value));
}

/**
 * @param {Json} value
 * @returns {Point}
 */
function pointOf(value) {
  const [x, y] = isTable(value) ? [value.x, value.y] : listOf(value);
  return [numberOf(x), numberOf(y)];
}

/** @param {Json} value A polygon or a path. */
function writtenPoints(value) {
  return listOf(isTable(value) ? value.points : value);
}

/**
 * @param {Json} value A polygon or a path.
 * @param {Json[]} points
 */
function withPoints(value, points) {
  return isTable(value) ? { ...value, points } : points;
}

/**
 * Every shape is all that lies within a radius of a line, which may enclose an area.
 * @param {Pick<Shape, "key" | "value">} shape
 * @returns {{points: Point[], radius: number, isClosed: boolean}}
 */
export function geometryOf({ key, value }) {
  const { radius, width, height } = tableOf(value);
  if (key === "circle") {
    return { points: [pointOf(value)], radius: numberOf(radius), isClosed: false };
  }
  if (key === "rect") {
    const [left, top] = pointOf(value);
    const [right, bottom] = plus([left, top], [numberOf(width), numberOf(height)]);
    /** @type {Point[]} */
    const points = [
      [left, top],
      [right, top],
      [right, bottom],
      [left, bottom],
    ];
    return { points, radius: 0, isClosed: true };
  }
  const points = writtenPoints(value).map(pointOf);
  return { points, radius: key === "path" ? numberOf(width) / 2 : 0, isClosed: key === "polygon" };
}

/**
 * To each piece of the shape's line.
 * @param {Shape} shape
 * @param {Point} point
 */
function distances(shape, point) {
  const { points, isClosed } = geometryOf(shape);
  return distancesTo(point, isClosed ? [...points, ...points.slice(0, 1)] : points);
}

/**
 * From the shape's edge; negative within it.
 * @param {Shape} shape
 * @param {Point} point
 */
export function signedDistance(shape, point) {
  const { points, radius, isClosed } = geometryOf(shape);
  const nearest = distances(shape, point).reduce((a, b) => Math.min(a, b), Infinity);
  return isClosed && encloses(points, point) ? -nearest : nearest - radius;
}

/**
 * By the even-odd rule.
 * @param {Point[]} ring
 * @param {Point} point
 */
function encloses(ring, [x, y]) {
  const crossings = ring.filter(([ax, ay], index) => {
    const [bx, by] = ring.at(index - 1) ?? [ax, ay];
    return ay > y !== by > y && x < ax + ((y - ay) * (bx - ax)) / (by - ay);
  });
  return crossings.length % 2 === 1;
}

/**
 * @param {Shape} shape
 * @param {Point} by
 * @returns {Json}
 */
export function moved({ key, value }, by) {
  /** @param {Json} point */
  const shifted = (point) => plus(pointOf(point), whole(by)).map((part) => rounded(part, 3));
  if (key === "polygon" || key === "path") {
    return withPoints(value, writtenPoints(value).map(shifted));
  }
  const [x = 0, y = 0] = shifted(value);
  return { ...tableOf(value), x, y };
}

/**
 * @param {Point} a
 * @param {Point} b
 */
export function rectBetween(a, b) {
  const [width, height] = minus(a, b).map((side) => Math.max(1, rounded(Math.abs(side), 3)));
  return { x: Math.min(a[0], b[0]), y: Math.min(a[1], b[1]), width: width ?? 1, height: height ?? 1 };
}

/**
 * @param {Shape} shape
 * @returns {Handle[]}
 */
export function handlesOf(shape) {
  const { key, value } = shape;
  const { points, radius } = geometryOf(shape);
  return points.map((at, index) => {
    if (key === "circle") {
      /** @param {Point} to */
      const dragged = (to) => ({ ...tableOf(value), radius: Math.max(1, Math.round(distance(at, to))) });
      return { at: plus(at, [radius, 0]), dragged };
    }
    if (key === "rect") {
      return { at, dragged: (to) => rectBetween(points.at(index - 2) ?? at, whole(to)) };
    }
    return { at, dragged: (to) => withPoints(value, writtenPoints(value).with(index, whole(to))) };
  });
}

/**
 * With a point in its nearest piece, or without the point that is within `reach`. Null if it cannot be.
 * @param {Shape} shape
 * @param {Point} at
 * @param {number} reach
 */
export function withPointToggled(shape, at, reach) {
  const { key, value } = shape;
  if (key !== "polygon" && key !== "path") {
    return null;
  }
  const written = writtenPoints(value);
  const near = written.findIndex((point) => distance(pointOf(point), at) <= reach);
  if (near >= 0) {
    return written.length > (key === "path" ? 2 : 3) ? withPoints(value, written.toSpliced(near, 1)) : null;
  }
  const all = distances(shape, at);
  const nearest = Math.min(...all);
  const isOnLine = nearest <= reach + geometryOf(shape).radius;
  return isOnLine ? withPoints(value, written.toSpliced(all.indexOf(nearest) + 1, 0, whole(at))) : null;
}
