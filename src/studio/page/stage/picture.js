// The picture, which the server draws for just what is on the screen. Until a new one arrives, the
// last is moved and scaled, over a coarse one of the whole canvas. So panning costs the same for any scene.

import { pixelsOf, post } from "../api.js";
import { minus, plus, times, whole } from "../model/points.js";
import { selected, selectedLayer } from "../model/scene.js";
import { state } from "../model/state.js";
import { notePainted } from "../model/sync.js";
import { complain } from "../toast.js";
import { camera, canvas, canvasSize, toCanvas, toScreen, visibleShifts } from "./camera.js";

/** The longer side of the coarse picture, and how long the view must rest before that is asked for. */
const OVERVIEW_SIDE = 1024;
const REST_MILLISECONDS = 400;
const CHECKER_SIDE = 8;

/**
 * @typedef {{zoom: number, left: number, top: number, width: number, height: number}} Frame
 * @typedef {{bitmap: ImageBitmap, from: Point, to: Point}} Piece Its corners are on the canvas.
 * @typedef {{key: string, look: string, pieces: Piece[], run: number, size: string}} Drawing
 */

/** @type {Drawing} */
const NOTHING = { key: "", look: "", pieces: [], run: 0, size: "" };
let sharp = NOTHING;
let overview = NOTHING;
let isAsking = false;
let restTimer = 0;

/** What is shown, beside where. */
export function contents() {
  const { overlays, hidden, tool } = state;
  const entry = selected();
  const isField = entry.section === "field";
  const showsField = overlays.has("field") || tool === "paint" || isField;
  return {
    hidden: [...hidden],
    map: overlays.has("map"),
    colliders: overlays.has("colliders"),
    regions: overlays.has("regions"),
    routes: overlays.has("routes") || entry.section === "route",
    faults: overlays.has("faults"),
    field: showsField ? ((isField ? entry : selectedLayer())?.name ?? null) : null,
  };
}

/**
 * The canvas's size in a picture, as the server rounds it.
 * @param {number} zoom
 * @returns {Point}
 */
function sizeAt(zoom) {
  const [across, down] = state.status.run?.periods ?? [null, null];
  const [width, height] = times(canvasSize(), zoom);
  /** @type {(side: number, isHalved: unknown) => number} */
  const snapped = (side, isHalved) =>
    isHalved ? 2 * Math.max(1, Math.round(side / 2)) : Math.max(1, Math.round(side));
  return [snapped(width, down?.[0]), snapped(height, across?.[1])];
}

/**
 * @param {number} zoom
 * @returns {Frame}
 */
export function wholeFrame(zoom) {
  const [width, height] = sizeAt(zoom);
  return { zoom, left: 0, top: 0, width, height };
}

/** @returns {Frame[]} */
function visibleFrames() {
  // While something is dragged, speed matters more than a dense screen's finest detail.
  const zoom = camera.zoom / (state.status.isDraft ? Math.max(1, Math.floor(devicePixelRatio)) : 1);
  const all = wholeFrame(zoom);
  const frames = visibleShifts().map((shift) => {
    const [from, to] = [toCanvas([0, 0]), toCanvas([canvas.width, canvas.height])].map((corner) =>
      times(minus(corner, shift), zoom),
    );
    const left = Math.max(0, Math.floor(from?.[0] ?? 0) - 1);
    const top = Math.max(0, Math.floor(from?.[1] ?? 0) - 1);
    const width = Math.min(all.width, Math.ceil(to?.[0] ?? 0) + 1) - left;
    const height = Math.min(all.height, Math.ceil(to?.[1] ?? 0) + 1) - top;
    return { zoom, left, top, width, height };
  });
  const area = frames.reduce((sum, frame) => sum + frame.width * frame.height, 0);
  return area >= all.width * all.height ? [all] : frames.filter((frame) => frame.width > 0 && frame.height > 0);
}

/**
 * @param {Frame} frame
 * @param {object} shown
 * @returns {Promise<Piece>}
 */
async function pieceOf(frame, shown) {
  const [across, down] = state.status.run?.periods ?? [null, null];
  const [width, height] = canvasSize();
  const all = wholeFrame(frame.zoom);
  // A repeat is stretched by less than a pixel, to be a whole number of them.
  const x = across ? width / all.width : 1 / frame.zoom;
  const y = down ? height / all.height : 1 / frame.zoom;
  const pixels = await pixelsOf(await post("draw", { ...frame, ...shown }), frame.width);
  return {
    bitmap: await createImageBitmap(pixels),
    from: [frame.left * x, frame.top * y],
    to: [(frame.left + frame.width) * x, (frame.top + frame.height) * y],
  };
}

function look() {
  return JSON.stringify([state.status.shown, contents()]);
}

/** @param {Frame[]} frames */
function keyOf(frames) {
  return look() + JSON.stringify(frames);
}

/**
 * @param {Frame[]} frames
 * @param {Drawing} former It stays if the new one cannot be drawn.
 * @returns {Promise<Drawing>}
 */
async function ask(frames, former) {
  const drawing = { key: keyOf(frames), look: look(), run: state.status.shown, size: String(canvasSize()) };
  const shown = contents();
  try {
    const pieces = await Promise.all(frames.map((frame) => pieceOf(frame, shown)));
    return { ...drawing, pieces };
  } catch (error) {
    if (state.isConnected && !state.status.error) {
      complain(error);
    }
    return { ...former, key: drawing.key };
  }
}

/**
 * Asks for what the screen lacks, one request at a time.
 * @param {() => void} repaint
 */
export async function refresh(repaint) {
  clearTimeout(restTimer);
  if (isAsking || !state.status.run) {
    return;
  }
  isAsking = true;
  for (let frames = visibleFrames(); keyOf(frames) !== sharp.key; frames = visibleFrames()) {
    const former = sharp;
    sharp = await ask(frames, former);
    const isWhole = frames[0] && JSON.stringify(frames) === JSON.stringify([wholeFrame(frames[0].zoom)]);
    const spare = [former, overview];
    overview = isWhole ? sharp : overview;
    free(spare);
    repaint();
    notePainted(sharp.run);
  }
  isAsking = false;
  if (overview.look !== sharp.look && !state.status.isDraft) {
    restTimer = setTimeout(refreshOverview, REST_MILLISECONDS);
  }
}

async function refreshOverview() {
  const drawn = await ask([wholeFrame(Math.min(1, OVERVIEW_SIDE / Math.max(...canvasSize())))], overview);
  const former = overview;
  overview = drawn.run >= overview.run ? drawn : overview;
  free([former, drawn]);
}

/** @param {Drawing[]} drawings Those that are still in use are spared. */
function free(drawings) {
  for (const { pieces } of drawings) {
    if (pieces !== sharp.pieces && pieces !== overview.pieces) {
      for (const piece of pieces) {
        piece.bitmap.close();
      }
    }
  }
}

/** Whether the screen shows the latest run, sharply. */
export function isCurrent() {
  return !state.status.run || keyOf(visibleFrames()) === sharp.key;
}

/** The number of the run on the screen. */
export function shownRun() {
  return sharp.run;
}

/** @param {CanvasRenderingContext2D} context */
export function drawPicture(context) {
  context.fillStyle = checkers(context);
  const isOverviewOfUse = overview.pieces !== sharp.pieces && overview.size === sharp.size && !isCurrent();
  const pieces = [...(isOverviewOfUse ? overview.pieces : []), ...sharp.pieces];
  for (const shift of visibleShifts()) {
    for (const { bitmap, from, to } of pieces) {
      const corner = whole(toScreen(plus(from, shift)));
      const size = minus(whole(toScreen(plus(to, shift))), corner);
      context.imageSmoothingEnabled = Math.abs(size[0] - bitmap.width) > 2 && !state.status.run?.isPixelArt;
      context.fillRect(...corner, ...size);
      context.drawImage(bitmap, ...corner, ...size);
    }
  }
}

/** @type {CanvasPattern | null} */
let pattern = null;

/**
 * What shows where the picture is transparent.
 * @param {CanvasRenderingContext2D} context
 */
function checkers(context) {
  if (!pattern) {
    const side = Math.round(CHECKER_SIDE * devicePixelRatio);
    const tile = new OffscreenCanvas(2 * side, 2 * side);
    const pen = /** @type {OffscreenCanvasRenderingContext2D} */ (tile.getContext("2d"));
    pen.fillStyle = "#f1f0ec";
    pen.fillRect(0, 0, 2 * side, 2 * side);
    pen.fillStyle = "#e3e2dd";
    pen.fillRect(0, 0, side, side);
    pen.fillRect(side, side, side, side);
    pattern = context.createPattern(tile, "repeat");
  }
  return pattern ?? "white";
}
