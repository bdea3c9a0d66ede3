// Moving and reshaping obstacles, zones and erasures, and the points that a route goes through.

import { select, titleOf } from "../model/actions.js";
import { distance, minus, times } from "../model/points.js";
import { entries, latest, selected } from "../model/scene.js";
import { handlesOf, moved, reshaping, shapesOf, signedDistance, withPointToggled } from "../model/shapes.js";
import { state, update } from "../model/state.js";
import { commit, Gesture, holdKey } from "../model/sync.js";
import { onCanvas } from "./camera.js";
import { COLOURS, drawHandle, drawShape, REACH } from "./pen.js";

/** @type {Shape | null} As it is being dragged. */
let dragged = null;
/** @type {Point | null} How far a held arrow key has moved the selected shapes. */
let nudged = null;

/** Erasures show only while they are selected. */
function outlinedShapes() {
  const areas = state.overlays.has("outlines") ? [...entries("obstacle"), ...entries("zone")] : [];
  return areas.filter((entry) => entry !== selected()).flatMap(shapesOf);
}

/** @param {Entry} entry */
function colourOf({ section }) {
  return section === "obstacle" || section === "zone" || section === "route" ? COLOURS[section] : COLOURS.erase;
}

/** @param {CanvasRenderingContext2D} context */
export function drawShapes(context) {
  context.globalAlpha = 0.6;
  for (const shape of outlinedShapes()) {
    drawShape(context, shape, colourOf(shape.entry), false);
  }
  context.globalAlpha = 1;
  for (const saved of shapesOf(selected())) {
    const isDragged = dragged?.key === saved.key && dragged.slot === saved.slot;
    const shape = (isDragged && dragged) || (nudged ? { ...saved, value: moved(saved, nudged) } : saved);
    drawShape(context, shape, colourOf(shape.entry), true);
    for (const handle of state.tool === "select" ? handlesOf(shape) : []) {
      drawHandle(context, handle.at);
    }
  }
}

/**
 * A drag of the selected entry, by a handle or as a whole, if it is at this point.
 * @param {Point} from
 */
export function dragSelectedShape(from) {
  const shapes = shapesOf(selected());
  for (const shape of shapes) {
    const handle = handlesOf(shape).find(({ at }) => distance(at, from) <= onCanvas(REACH));
    if (handle) {
      return dragValue(shape, "Reshape", (to) => handle.dragged(to));
    }
  }
  const shape = shapes.find((shape) => signedDistance(shape, from) <= onCanvas(REACH));
  return shape ? dragShape(shape, from) : null;
}

/**
 * @param {Point} at
 * @param {boolean} isEdgeOnly
 */
export function shapeAt(at, isEdgeOnly) {
  const reach = onCanvas(REACH / 2);
  return outlinedShapes().findLast((shape) => {
    const outside = signedDistance(shape, at);
    return outside <= reach && (!isEdgeOnly || (shape.key !== "path" && outside >= -reach));
  });
}

/**
 * @param {Shape} shape
 * @param {Point} from
 */
export function dragShape(shape, from) {
  select(shape.entry.section, shape.entry.position);
  return dragValue(shape, "Move", (to) => moved(shape, minus(to, from)));
}

/**
 * @param {Shape} shape
 * @param {string} verb
 * @param {(to: Point) => Json} valueAt
 * @returns {Drag}
 */
function dragValue(shape, verb, valueAt) {
  const gesture = new Gesture();
  const planAt = (/** @type {Point} */ at) => () => ({
    edits: [reshaping({ ...shape, entry: latest(shape.entry) }, valueAt(at))],
  });
  const finish = () => {
    dragged = null;
    update();
  };
  return {
    move({ at }) {
      dragged = { ...shape, value: valueAt(at) };
      gesture.preview(planAt(at));
    },
    async end({ at }, hasMoved) {
      if (hasMoved) {
        await gesture.commit(`${verb} ${titleOf(shape.entry)}`, planAt(at));
      }
      finish();
    },
    cancel() {
      gesture.cancel();
      finish();
    },
  };
}

/**
 * Adds a point to the selected polygon or path, or removes the one that is there.
 * @param {Point} at
 */
export function togglePoint(at) {
  for (const shape of shapesOf(selected())) {
    const value = withPointToggled(shape, at, onCanvas(REACH));
    if (value) {
      commit(`Reshape ${titleOf(shape.entry)}`, () => ({ edits: [reshaping(shape, value)] }));
      return;
    }
  }
}

/**
 * Says whether there is a shape to move.
 * @param {Point} by
 */
export function nudgeShapes(by) {
  const entry = selected();
  if (shapesOf(entry).length === 0) {
    return false;
  }
  holdKey(() => {
    const gesture = new Gesture();
    const planAfter = (/** @type {number} */ steps) => () => ({ edits: moving(latest(entry), times(by, steps)) });
    return {
      move(steps) {
        nudged = times(by, steps);
        gesture.preview(planAfter(steps));
      },
      async end(steps) {
        const own = nudged;
        await gesture.commit(`Move ${titleOf(entry)}`, planAfter(steps));
        nudged = nudged === own ? null : nudged;
        update();
      },
      cancel: () => gesture.cancel(),
    };
  });
  return true;
}

/**
 * @param {Entry} entry
 * @param {Point} by
 */
function moving(entry, by) {
  const table = { ...entry.table };
  return shapesOf(entry).map((shape) => {
    // Several shapes may share one key's list.
    const edit = reshaping({ ...shape, entry: { ...entry, table } }, moved(shape, by));
    if (edit.op === "set") {
      table[edit.key] = edit.value;
    }
    return edit;
  });
}
