// The tools that draw a new obstacle or zone.

import { add } from "../model/actions.js";
import { distance, simplified, whole } from "../model/points.js";
import { freeName } from "../model/scene.js";
import { rectBetween } from "../model/shapes.js";
import { state, update } from "../model/state.js";
import { onCanvas } from "./camera.js";
import { COLOURS, drawHandle, drawShape, REACH } from "./pen.js";

/** In CSS pixels: a new path's width, and how far a freehand line may be straightened. */
const PATH_WIDTH = 32;
const TOLERANCE = 2.5;

/**
 * @param {ShapeKey} key
 * @param {Json} value
 */
function create(key, value) {
  const kind = state.drawnKind;
  update({ tool: "select" });
  add(kind, () => ({ name: freeName(key === "path" ? "path" : kind), [key]: value }));
}

/**
 * @param {"circle" | "rect"} key
 * @returns {Tool}
 */
export function draggedShapeTool(key) {
  /** @type {Json} */
  let value = null;
  /** @type {(from: Point, to: Point) => Json} */
  const between = (from, to) =>
    key === "rect"
      ? rectBetween(from, to)
      : { x: from[0], y: from[1], radius: Math.max(1, Math.round(distance(from, to))) };
  return {
    cursor: "crosshair",
    press: (start) => ({
      move({ at }) {
        value = between(whole(start.at), whole(at));
      },
      end(_, hasMoved) {
        if (hasMoved) {
          create(key, value);
        }
        value = null;
      },
      cancel() {
        value = null;
      },
    }),
    draw(context) {
      if (value) {
        drawShape(context, { key, value }, COLOURS[state.drawnKind], true);
      }
    },
  };
}

/**
 * Takes clicks for corners until it is finished, or one drag for a freehand line.
 * @param {"polygon" | "path"} key
 * @returns {Tool}
 */
export function pointsTool(key) {
  /** @type {Point[]} */
  let points = [];
  /** @type {Point | null} */
  let next = null;
  /** @type {(points: Point[]) => Json} */
  const asValue = (points) => (key === "path" ? { points, width: Math.ceil(onCanvas(PATH_WIDTH)) } : points);
  const isNear = (/** @type {Point | undefined} */ a, /** @type {Point} */ b) => a && distance(a, b) <= onCanvas(REACH);
  const finish = () => {
    if (points.length >= (key === "path" ? 2 : 3)) {
      create(key, asValue(points.map(whole)));
    }
    points = [];
  };
  return {
    cursor: "crosshair",
    press(start) {
      const earlier = points;
      const freehand = [start.at];
      return {
        move({ at }) {
          freehand.push(at);
          points = [...earlier, ...simplified(freehand, onCanvas(TOLERANCE))];
        },
        end({ at }, hasMoved) {
          const isClosing = key === "polygon" && earlier.length >= 3 && isNear(earlier[0], at);
          if (hasMoved ? earlier.length === 0 : isClosing) {
            finish();
          } else if (!hasMoved && !isNear(earlier.at(-1), at)) {
            points = [...earlier, at];
          }
        },
        cancel() {
          points = earlier;
        },
      };
    },
    hover(pointer) {
      next = pointer?.at ?? null;
    },
    doubleClick: finish,
    key(event) {
      if (points.length === 0 || !["Enter", "Escape", "Backspace"].includes(event.key)) {
        return false;
      }
      if (event.key === "Enter") {
        finish();
      }
      points = event.key === "Backspace" ? points.slice(0, -1) : [];
      return true;
    },
    leave() {
      points = [];
    },
    draw(context) {
      if (points.length > 0) {
        drawShape(context, { key, value: asValue(next ? [...points, next] : points) }, COLOURS[state.drawnKind], true);
      }
      for (const point of points) {
        drawHandle(context, point);
      }
    },
  };
}
