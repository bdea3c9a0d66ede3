// Drawing outlines and handles over the picture, so that they show on any colour.

import { geometryOf } from "../model/shapes.js";
import { camera, toScreen } from "./camera.js";

export const COLOURS = {
  obstacle: "#ff6a4d",
  zone: "#4da3ff",
  route: "#b45cff",
  erase: "#e8e8e8",
  accent: "#ffc247",
  paint: "#b18cff",
};
/** In CSS pixels: how large a handle is, and how near the pointer must be to take it. */
const HANDLE_RADIUS = 4.5;
export const REACH = 8;

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} points
 * @param {boolean} isClosed
 */
export function trace(context, points, isClosed) {
  context.beginPath();
  // A point twice over still gets round ends.
  for (const point of points.length === 1 ? [...points, ...points] : points) {
    context.lineTo(...toScreen(point));
  }
  if (isClosed) {
    context.closePath();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {string} colour
 */
export function outline(context, colour) {
  for (const [style, width] of /** @type {const} */ ([
    ["#0006", 3],
    [colour, 1.5],
  ])) {
    context.strokeStyle = style;
    context.lineWidth = width * devicePixelRatio;
    context.stroke();
  }
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} centre
 * @param {number} radius On the canvas.
 */
export function traceCircle(context, centre, radius) {
  context.beginPath();
  context.arc(...toScreen(centre), Math.max(0, radius * camera.zoom) || 0, 0, 2 * Math.PI);
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Point} at
 */
export function drawHandle(context, at) {
  traceCircle(context, at, (HANDLE_RADIUS * devicePixelRatio) / camera.zoom);
  context.fillStyle = "white";
  outline(context, "#222");
  context.fill();
}

/**
 * All that is within `radius` of a line.
 * @param {CanvasRenderingContext2D} context
 * @param {Point[]} points
 * @param {number} radius
 * @param {string} colour
 */
export function drawBand(context, points, radius, colour) {
  trace(context, points, false);
  context.strokeStyle = `${colour}55`;
  context.lineWidth = 2 * radius * camera.zoom;
  context.stroke();
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Pick<Shape, "key" | "value">} shape
 * @param {string} colour
 * @param {boolean} isFilled
 */
export function drawShape(context, shape, colour, isFilled) {
  const { points, radius, isClosed } = geometryOf(shape);
  if (shape.key === "path") {
    drawBand(context, points, radius, colour);
  }
  if (shape.key === "circle") {
    traceCircle(context, points[0] ?? [0, 0], radius);
  } else {
    trace(context, points, isClosed);
  }
  if (shape.key !== "path" && isFilled) {
    context.fillStyle = `${colour}33`;
    context.fill("evenodd");
  }
  outline(context, colour);
}
