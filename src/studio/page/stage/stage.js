// The canvas element: it draws the picture and the tool, and passes the pointer and the keys on.

import { saveTyping } from "../dom.js";
import { distance, minus, times } from "../model/points.js";
import { state, subscribe, update } from "../model/state.js";
import { complain } from "../toast.js";
import { eraseTool, paintTool } from "./brush-tools.js";
import { camera, canvas, canvasSize, pan, refit, toCanvas, visibleShifts, zoomTo } from "./camera.js";
import { outline, trace } from "./pen.js";
import { drawPicture, isCurrent, refresh, shownRun } from "./picture.js";
import { ARROWS, selectTool } from "./select-tool.js";
import { drawShapes } from "./shape-handles.js";
import { draggedShapeTool, pointsTool } from "./shape-tools.js";
import { drawSpriteHandles, followSelection } from "./sprite-handles.js";

/** In CSS pixels: a press that moves less is a click, and an arrow key pans this far. */
const SLOP = 3;
const PAN_STEP = 60;
/** Pixels of a wheel's turn that double the zoom. A pinch sends far fewer. */
const WHEEL_DOUBLING = 350;
const PINCH_DOUBLING = 70;
const PIXELS_IN_LINE = 33;

/** @type {Record<ToolName, Tool>} */
const TOOLS = {
  select: selectTool,
  pan: { cursor: "grab", press: () => null, draw() {} },
  rect: draggedShapeTool("rect"),
  circle: draggedShapeTool("circle"),
  polygon: pointsTool("polygon"),
  path: pointsTool("path"),
  paint: paintTool,
  erase: eraseTool,
};

const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
let tool = TOOLS[state.tool];
let isSpaceDown = false;
let isRepaintDue = false;
/** @type {{drag: Promise<Drag | null>, start: Point, last: Point, hasMoved: boolean} | null} */
let press = null;

function repaint() {
  if (!isRepaintDue) {
    isRepaintDue = true;
    requestAnimationFrame(paint);
  }
}

function paint() {
  isRepaintDue = false;
  context.reset();
  context.lineJoin = "round";
  context.lineCap = "round";
  drawPicture(context);
  if (state.overlays.has("outlines") && visibleShifts().length > 1) {
    const [width, height] = canvasSize();
    trace(
      context,
      [
        [0, 0],
        [width, 0],
        [width, height],
        [0, height],
      ],
      true,
    );
    outline(context, "#fff8");
  }
  drawShapes(context);
  tool.draw(context);
  drawSpriteHandles(context);
  const { asked, answered } = state.status;
  canvas.ariaBusy = String(state.unsaved > 0 || asked !== answered || !isCurrent());
  Object.assign(canvas.dataset, { run: shownRun(), zoom: camera.zoom, corner: camera.corner });
}

/**
 * @param {MouseEvent} event
 * @returns {Point}
 */
function screenPoint(event) {
  const { left, top } = canvas.getBoundingClientRect();
  return times([event.clientX - left, event.clientY - top], devicePixelRatio);
}

/**
 * @param {MouseEvent} event
 * @returns {Pointer}
 */
function pointerOf(event) {
  return { at: toCanvas(screenPoint(event)), isShifted: event.shiftKey, isAlt: event.altKey };
}

/** @param {PointerEvent} event */
function onDown(event) {
  if (press) {
    return;
  }
  saveTyping();
  canvas.setPointerCapture(event.pointerId);
  const pans = event.button !== 0 || isSpaceDown || !state.status.run;
  const begin = async () => (pans ? null : tool.press(pointerOf(event)));
  const drag = begin().catch((error) => {
    complain(error);
    return null;
  });
  tool.hover?.(null);
  press = { drag, start: screenPoint(event), last: screenPoint(event), hasMoved: false };
}

/**
 * A tool may have to ask the server what was pressed. What the pointer does meanwhile waits in order.
 * @param {PointerEvent} event
 */
async function onMove(event) {
  const at = screenPoint(event);
  const pointer = pointerOf(event);
  if (!press) {
    tool.hover?.(pointer);
  } else if (press.hasMoved || distance(at, press.start) > SLOP * devicePixelRatio) {
    const by = minus(at, press.last);
    Object.assign(press, { last: at, hasMoved: true });
    const drag = await press.drag;
    if (drag) {
      drag.move(pointer);
    } else {
      pan(by);
    }
  }
  repaint();
}

/** @param {PointerEvent} event */
async function onUp(event) {
  const ended = press;
  const pointer = pointerOf(event);
  press = null;
  (await ended?.drag)?.end(pointer, ended?.hasMoved ?? false);
  repaint();
}

async function cancelDrag() {
  const ended = press;
  press = null;
  (await ended?.drag)?.cancel();
  repaint();
}

/** @param {WheelEvent} event */
function onWheel(event) {
  event.preventDefault();
  const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_IN_LINE;
  if (!event.ctrlKey && Math.abs(event.deltaX) > Math.abs(event.deltaY)) {
    pan(times([event.deltaX, event.deltaY], -unit * devicePixelRatio));
  } else {
    const doublings = (-event.deltaY * unit) / (event.ctrlKey ? PINCH_DOUBLING : WHEEL_DOUBLING);
    zoomTo(camera.zoom * 2 ** Math.max(-0.5, Math.min(0.5, doublings)), screenPoint(event));
  }
}

export function isDragging() {
  return press !== null;
}

/**
 * Says whether the stage used the key.
 * @param {KeyboardEvent} event
 */
export function stageKey(event) {
  const arrow = ARROWS[event.key];
  if (event.key === "Escape" && press) {
    cancelDrag();
  } else if (event.key === " ") {
    isSpaceDown = true;
  } else if (!tool.key?.(event)) {
    if (!arrow) {
      return false;
    }
    pan(times(arrow, -PAN_STEP * devicePixelRatio));
  }
  update();
  return true;
}

function releaseSpace() {
  isSpaceDown = false;
  update();
}

export function startStage() {
  canvas.addEventListener("pointerdown", onDown);
  canvas.addEventListener("pointermove", onMove);
  canvas.addEventListener("pointerup", onUp);
  canvas.addEventListener("pointercancel", cancelDrag);
  canvas.addEventListener("pointerleave", () => {
    tool.hover?.(null);
    repaint();
  });
  canvas.addEventListener("dblclick", (event) => tool.doubleClick?.(pointerOf(event)));
  canvas.addEventListener("contextmenu", (event) => event.preventDefault());
  canvas.addEventListener("wheel", onWheel, { passive: false });
  addEventListener("keyup", (event) => event.key === " " && releaseSpace());
  addEventListener("blur", releaseSpace);
  const resize = () => {
    canvas.width = Math.round(canvas.clientWidth * devicePixelRatio);
    canvas.height = Math.round(canvas.clientHeight * devicePixelRatio);
    update();
    paint();
  };
  new ResizeObserver(resize).observe(canvas);
  resize();
  followSelection();
  subscribe(() => {
    if (tool !== TOOLS[state.tool]) {
      const former = tool;
      tool = TOOLS[state.tool];
      former.leave?.();
    }
    canvas.style.cursor = isSpaceDown ? "grab" : tool.cursor;
    canvas.ariaBusy = "true";
    refit();
    refresh(repaint);
    repaint();
  });
}
