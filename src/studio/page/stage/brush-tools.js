// The brushes: one paints a layer's density, and one erases sprites.

import { addition } from "../model/actions.js";
import { distancesTo, minus, simplified, whole } from "../model/points.js";
import { entries, latest, remove, selectedLayer, targetOf } from "../model/scene.js";
import { state, update } from "../model/state.js";
import { commit, Gesture } from "../model/sync.js";
import { numberOf } from "../model/values.js";
import { toast } from "../toast.js";
import { onCanvas, shiftAt } from "./camera.js";
import { COLOURS, drawBand, outline, traceCircle } from "./pen.js";

/** In CSS pixels. */
export const BRUSH_SIZES = { least: 6, most: 400 };
const SIZE_STEP = 1.25;
/** A stroke is straightened by at most this fraction of the brush's radius. */
const TOLERANCE = 0.1;

/**
 * @typedef {{points: Point[], radius: number}} Stroke
 * @typedef {object} Brush
 * @property {(stroke: Stroke) => void} [preview]
 * @property {(stroke: Stroke) => Promise<unknown>} apply
 * @property {() => void} [cancel]
 */

/**
 * @param {string} colour
 * @param {(start: Pointer) => Brush | null} begin
 * @returns {Tool}
 */
function brushTool(colour, begin) {
  /** @type {Point | null} */
  let pointer = null;
  /** @type {Set<Stroke>} Those that the picture does not show yet. */
  const trails = new Set();
  const radius = () => Math.max(1, Math.round(onCanvas(state.brush.size / 2)));
  return {
    cursor: "crosshair",
    press(start) {
      const brush = begin(start);
      if (!brush) {
        return null;
      }
      const trail = { points: [start.at], radius: radius() };
      trails.add(trail);
      const stroke = () => {
        const points = simplified(trail.points, trail.radius * TOLERANCE);
        return { ...trail, points: points.map((point) => whole(minus(point, shiftAt(start.at)))) };
      };
      return {
        move({ at }) {
          pointer = at;
          trail.points.push(at);
          brush.preview?.(stroke());
        },
        async end() {
          await brush.apply(stroke());
          trails.delete(trail);
          update();
        },
        cancel() {
          brush.cancel?.();
          trails.delete(trail);
        },
      };
    },
    hover(now) {
      pointer = now?.at ?? null;
    },
    key(event) {
      const factor = { "[": 1 / SIZE_STEP, "]": SIZE_STEP }[event.key];
      if (factor) {
        state.brush.size = Math.min(
          BRUSH_SIZES.most,
          Math.max(BRUSH_SIZES.least, Math.round(state.brush.size * factor)),
        );
      }
      return factor !== undefined;
    },
    draw(context) {
      for (const trail of trails) {
        drawBand(context, trail.points, trail.radius, colour);
      }
      if (pointer) {
        traceCircle(context, pointer, radius());
        outline(context, colour);
      }
    },
  };
}

export const paintTool = brushTool(COLOURS.paint, ({ isAlt }) => {
  const layer = selectedLayer();
  if (!layer) {
    toast("Select a layer to paint where it grows.");
    return null;
  }
  const density = isAlt ? 0 : state.brush.density;
  return {
    apply: (stroke) =>
      commit(`Paint ${layer.name}`, () => {
        const now = latest(layer);
        return { also: { do: "paint", entry: targetOf(now), layer: now.name, stroke: { ...stroke, density } } };
      }),
  };
});

export const eraseTool = brushTool(COLOURS.erase, () => {
  const gesture = new Gesture();
  const layer = state.brush.erasesAll ? undefined : selectedLayer();
  const shown = entries("layer").filter(({ name }) => !state.hidden.has(name));
  const layers = (layer ? [layer] : shown).map(({ name }) => name);
  return {
    preview: (stroke) => gesture.preview(() => erasure(stroke, layers)),
    apply: (stroke) => gesture.commit("Erase", () => erasure(stroke, layers)),
    cancel: () => gesture.cancel(),
  };
});

/**
 * An erasure spares pins, so those under the stroke are removed.
 * @param {Stroke} stroke
 * @param {string[]} layers
 * @returns {Change}
 */
function erasure({ points, radius }, layers) {
  const [x = 0, y = 0] = points[0] ?? [];
  const isDab = points.every((point) => point[0] === x && point[1] === y);
  /** @type {Table} */
  const shape = isDab ? { circle: { x, y, radius } } : { path: { points, width: 2 * radius } };
  const isAll = layers.length === entries("layer").length;
  const pins = entries("pin").filter(({ table, index }) => {
    const isUnder = Math.min(...distancesTo([numberOf(table.x), numberOf(table.y)], points)) <= radius;
    return index !== null && isUnder && (isAll || layers.includes(String(table.layer)));
  });
  // The layers are named even if they are all, so that one added later is not erased too.
  return { edits: [...pins.toReversed().map(remove), addition("erase", { ...shape, layers })] };
}
