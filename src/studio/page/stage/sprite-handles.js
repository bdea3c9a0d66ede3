// Moving, turning and resizing one sprite, which pins it.

import { post } from "../api.js";
import { erasing, pinning } from "../model/pins.js";
import { degreesOf, distance, minus, plus, times, turned, whole } from "../model/points.js";
import { entries, layerNamed, selected } from "../model/scene.js";
import { state, subscribe, update } from "../model/state.js";
import { caughtUp, commit, Gesture, holdKey } from "../model/sync.js";
import { rounded } from "../model/values.js";
import { toast } from "../toast.js";
import { onCanvas, shiftAt } from "./camera.js";
import { COLOURS, drawHandle, outline, REACH, trace } from "./pen.js";

/** In CSS pixels: how far the knob that turns a sprite is from it, and the least side of its frame. */
const KNOB_DISTANCE = 20;
const LEAST_SIDE = 26;
const DEGREES_IN_STEP = 15;
const LEAST_SCALE = 0.01;

/** Whether a sprite is being changed, so that what the server says of it is behind. */
let isHeld = false;
/** @type {Pose | null} Where the selected sprite is being dragged to. */
let dragged = null;

/**
 * @param {Point} at
 * @returns {Promise<Sprite | null>}
 */
export async function spriteAt(at) {
  const body = { at, slack: onCanvas(6), hidden: [...state.hidden] };
  return state.status.run && (await post("point", body)).json();
}

/** @param {Sprite} sprite */
export function selectSprite(sprite) {
  const layer = layerNamed(sprite.layer)?.position ?? 0;
  /** @type {typeof state.selection} */
  const selection =
    sprite.pin === null ? { section: "layer", position: layer } : { section: "pin", position: sprite.pin };
  update({ selection, sprite });
}

/** The handles are those of the selected pin. Any other sprite may be gone after a run. */
export function followSelection() {
  let known = { run: 0, pin: -1 };
  subscribe(async () => {
    const { section, position } = selected();
    const now = { run: state.status.shown, pin: section === "pin" ? position : -1 };
    const isBehind = isHeld || state.unsaved > 0 || state.status.shown !== state.status.asked;
    if (isBehind || (now.run === known.run && now.pin === known.pin)) {
      return;
    }
    const former = known;
    known = now;
    if (now.pin >= 0) {
      const sprite = await (await post("point", { pin: now.pin })).json();
      if (known === now && !isHeld && state.unsaved === 0) {
        update({ sprite });
      }
    } else if (now.run !== former.run) {
      update({ sprite: null });
    }
  });
}

/**
 * @param {Sprite} sprite
 * @param {Pose} pose
 * @returns {{corners: Point[], top: Point, knob: Point}}
 */
function frameOf(sprite, pose) {
  const [a, b] = sprite.bounds;
  const growth = pose.scale / sprite.scale;
  const middle = times(plus(a, b), growth / 2);
  const [x = 0, y = 0] = minus(b, a).map((side) => Math.max(Math.abs(side) * growth, onCanvas(LEAST_SIDE)) / 2);
  const place = (/** @type {Point} */ offset) => plus(pose.at, turned(plus(middle, offset), pose.rotation));
  return {
    corners: [place([-x, -y]), place([x, -y]), place([x, y]), place([-x, y])],
    top: place([0, -y]),
    knob: place([0, -y - onCanvas(KNOB_DISTANCE)]),
  };
}

/**
 * @param {CanvasRenderingContext2D} context
 * @param {Sprite} sprite
 */
export function drawFrame(context, sprite) {
  trace(context, frameOf(sprite, sprite).corners, true);
  outline(context, "#fff");
}

/** @param {CanvasRenderingContext2D} context */
export function drawSpriteHandles(context) {
  if (!state.sprite) {
    return;
  }
  const { corners, top, knob } = frameOf(state.sprite, dragged ?? state.sprite);
  trace(context, corners, true);
  outline(context, COLOURS.accent);
  trace(context, [top, knob], false);
  outline(context, COLOURS.accent);
  for (const at of [...corners, knob]) {
    drawHandle(context, at);
  }
}

/**
 * A drag of the selected sprite's handle, if there is one at this point.
 * @param {Point} from
 */
export function dragSpriteHandle(from) {
  const sprite = state.sprite;
  if (!sprite) {
    return null;
  }
  const { corners, knob } = frameOf(sprite, sprite);
  const isNear = (/** @type {Point} */ at) => distance(at, from) <= onCanvas(REACH);
  if (isNear(knob)) {
    return dragPose(sprite, "Turn", ({ at, isShifted }) => {
      const turn = degreesOf(minus(at, sprite.at)) - degreesOf(minus(from, sprite.at));
      const step = isShifted ? DEGREES_IN_STEP : 1;
      return { rotation: (Math.round((sprite.rotation + turn + 720) / step) * step) % 360 };
    });
  }
  if (corners.some(isNear)) {
    return dragPose(sprite, "Resize", ({ at }) => {
      const growth = distance(at, sprite.at) / Math.max(distance(from, sprite.at), onCanvas(REACH));
      return { scale: Math.max(LEAST_SCALE, rounded(sprite.scale * growth, 2)) };
    });
  }
  return null;
}

/**
 * @param {Sprite} sprite
 * @param {Point} from
 */
export function dragSprite(sprite, from) {
  selectSprite(sprite);
  return dragPose(sprite, "Move", ({ at }) => ({ at: whole(plus(sprite.at, minus(at, from))) }));
}

/**
 * @template [At=Pointer]
 * @param {Sprite} sprite
 * @param {string} verb
 * @param {(pointer: At) => Partial<Pose>} changeAt
 * @returns {Drag<At>}
 */
function dragPose(sprite, verb, changeAt) {
  const gesture = new Gesture();
  const before = placedInAll();
  isHeld = true;
  const finish = () => {
    isHeld = false;
    dragged = null;
    update();
  };
  return {
    move(pointer) {
      const pose = { ...sprite, ...changeAt(pointer) };
      dragged = pose;
      gesture.preview(() => ({ edits: pinning(sprite, homed(pose)) }));
    },
    end(pointer, hasMoved) {
      if (hasMoved) {
        pin(sprite, { ...sprite, ...changeAt(pointer) }, verb, gesture).then(() => tellOfLosses(before));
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
 * On the canvas itself, rather than on one of its repeats.
 * @param {Pose} pose
 */
function homed(pose) {
  return { ...pose, at: minus(pose.at, shiftAt(pose.at)) };
}

/**
 * The page takes the sprite to be pinned at once, so that the next key or drag goes on from there.
 * @param {Sprite} sprite
 * @param {Pose} pose
 * @param {string} verb
 * @param {Gesture} gesture
 */
async function pin(sprite, pose, verb, gesture) {
  const { at, rotation, scale } = homed(pose);
  const index = sprite.pin ?? entries("pin").length;
  /** @type {[Point, Point]} */
  const bounds = [times(sprite.bounds[0], scale / sprite.scale), times(sprite.bounds[1], scale / sprite.scale)];
  state.sprite = { ...sprite, at, rotation, scale, bounds, pin: index };
  const isSaved = await gesture.commit(`${verb} ${sprite.name}`, () => ({ edits: pinning(sprite, homed(pose)) }));
  update(isSaved ? { selection: { section: "pin", position: index } } : { sprite: null });
}

function placedInAll() {
  return (state.status.run?.report.layers ?? []).reduce((sum, layer) => sum + layer.placed, 0);
}

/** @param {number} before How many sprites there were. */
async function tellOfLosses(before) {
  await caughtUp();
  const lost = before - placedInAll();
  if (lost > 0) {
    const who = lost === 1 ? "One neighbour had no room left and is" : `${lost} neighbours had no room left and are`;
    toast(`${who} gone. Move the sprite away again, or undo.`);
  }
}

/**
 * Says whether the key does anything to the selected sprite.
 * @param {KeyboardEvent} event
 * @param {Point | null} nudge
 */
export function spriteKey(event, nudge) {
  const sprite = state.sprite;
  if (!sprite) {
    return false;
  }
  const turn = { ",": -DEGREES_IN_STEP, ".": DEGREES_IN_STEP }[event.key];
  const growth = { "[": 1 / 1.1, "]": 1.1 }[event.key];
  /** @type {(verb: string, changeAfter: (steps: number) => Partial<Pose>) => void} */
  const hold = (verb, changeAfter) => holdKey(() => dragPose(sprite, verb, changeAfter));
  if (nudge) {
    hold("Move", (steps) => ({ at: plus(sprite.at, times(nudge, steps)) }));
  } else if (turn) {
    hold("Turn", (steps) => ({ rotation: (sprite.rotation + (turn + 360) * steps) % 360 }));
  } else if (growth) {
    hold("Resize", (steps) => ({ scale: Math.max(LEAST_SCALE, rounded(sprite.scale * growth ** steps, 3)) }));
  } else if (event.key === "Delete" || event.key === "Backspace") {
    commit(`Erase ${sprite.name}`, () => ({ edits: [erasing(sprite)] }));
    update({ sprite: null, selection: { section: "layer", position: layerNamed(sprite.layer)?.position ?? 0 } });
  } else {
    return false;
  }
  return true;
}
