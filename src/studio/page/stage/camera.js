// Which part of the canvas is on the screen. Screen points are in the device's own pixels.

import { byId } from "../dom.js";
import { minus, plus, times, whole } from "../model/points.js";
import { state, update } from "../model/state.js";

const MOST_ZOOM = 128;
/** The canvas can shrink to this fraction of the size that fits. */
const LEAST_OF_FIT = 1 / 8;
/** In CSS pixels, around a canvas that is fitted. */
const MARGIN = 28;

export const canvas = /** @type {HTMLCanvasElement} */ (byId("canvas"));

export const camera = {
  /** Screen pixels to a canvas pixel. */
  zoom: 1,
  /** @type {Point} Where the canvas's corner is on the screen. It is whole, so that pixels stay sharp. */
  corner: [0, 0],
  /** Whether it follows the size of the window and of the canvas. */
  isFitted: true,
};

/** @returns {Point} */
export function canvasSize() {
  return [state.status.run?.width ?? 1, state.status.run?.height ?? 1];
}

/** @returns {Point} */
export function screenCentre() {
  return [canvas.width / 2, canvas.height / 2];
}

/** @param {Point} point */
export function toScreen(point) {
  return plus(times(point, camera.zoom), camera.corner);
}

/** @param {Point} point */
export function toCanvas(point) {
  return times(minus(point, camera.corner), 1 / camera.zoom);
}

/**
 * A length that looks the same at any zoom, on the canvas.
 * @param {number} cssPixels
 */
export function onCanvas(cssPixels) {
  return (cssPixels * devicePixelRatio) / camera.zoom;
}

function fittingZoom() {
  const [width, height] = canvasSize();
  const margins = 2 * MARGIN * devicePixelRatio;
  const zoom = Math.min(Math.max(1, canvas.width - margins) / width, Math.max(1, canvas.height - margins) / height);
  // Pixel art is even only at whole multiples.
  return Math.min(MOST_ZOOM, state.status.run?.isPixelArt && zoom > 1 ? Math.floor(zoom) : zoom);
}

/** Brings a fitted view up to date. */
export function refit() {
  if (camera.isFitted && state.status.run) {
    camera.zoom = fittingZoom();
    camera.corner = whole(minus(screenCentre(), times(canvasSize(), camera.zoom / 2)));
  }
}

export function fit() {
  camera.isFitted = true;
  update();
}

/** @param {Point} by */
export function pan(by) {
  camera.isFitted = false;
  camera.corner = whole(plus(camera.corner, by));
  update();
}

/**
 * @param {number} zoom
 * @param {Point} [fixed] The point of the screen that stays where it is.
 */
export function zoomTo(zoom, fixed = screenCentre()) {
  const under = toCanvas(fixed);
  camera.zoom = Math.min(MOST_ZOOM, Math.max(Math.min(1, fittingZoom() * LEAST_OF_FIT), zoom));
  pan(minus(fixed, toScreen(under)));
}

/**
 * To the next power of two.
 * @param {1 | -1} direction
 */
export function zoomStep(direction) {
  const level = Math.log2(camera.zoom);
  zoomTo(2 ** (direction > 0 ? Math.floor(level + 0.01) + 1 : Math.ceil(level - 0.01) - 1));
}

/**
 * From the canvas to each of its repeats that is on the screen, or just to itself.
 * @returns {Point[]}
 */
export function visibleShifts() {
  const [across, down] = (state.overlays.has("repeat") && state.status.run?.periods) || [null, null];
  const [width, height] = canvasSize();
  const [left, top] = toCanvas([0, 0]);
  const [right, bottom] = toCanvas([canvas.width, canvas.height]);
  /** @type {Point[]} */
  const shifts = [];
  for (const row of down ? tilesBetween(top / height, bottom / height) : [0]) {
    for (const column of across ? tilesBetween(left / width, right / width) : [0]) {
      const x = column * width + (row & 1) * (down?.[0] ?? 0);
      const y = row * height + (column & 1) * (across?.[1] ?? 0);
      if (x < right && x + width > left && y < bottom && y + height > top) {
        shifts.push([x, y]);
      }
    }
  }
  return shifts;
}

/**
 * With one more before them, which a staggered repeat may bring into view.
 * @param {number} from
 * @param {number} to
 */
function tilesBetween(from, to) {
  const MOST = 64;
  const count = Math.min(MOST, Math.ceil(to) - Math.floor(from) + 1);
  const first = count < MOST ? Math.floor(from) - 1 : Math.round((from + to - MOST) / 2);
  return Array.from({ length: count }, (_, index) => first + index);
}

/**
 * From the canvas to the repeat that holds this point.
 * @param {Point} point
 * @returns {Point}
 */
export function shiftAt(point) {
  const [width, height] = canvasSize();
  const holds = (/** @type {Point} */ shift) => {
    const [x, y] = minus(point, shift);
    return x >= 0 && x < width && y >= 0 && y < height;
  };
  return visibleShifts().find(holds) ?? [0, 0];
}
