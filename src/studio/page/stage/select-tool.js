// The tool that tells what a sprite is, and takes hold of sprites and shapes.

import { byId, fill, make } from "../dom.js";
import { discard, select } from "../model/actions.js";
import { times } from "../model/points.js";
import { selected, selectedLayer } from "../model/scene.js";
import { shapesOf } from "../model/shapes.js";
import { state, update } from "../model/state.js";
import { rounded } from "../model/values.js";
import { canvas, screenCentre, toCanvas, toScreen } from "./camera.js";
import { dragSelectedShape, dragShape, nudgeShapes, shapeAt, togglePoint } from "./shape-handles.js";
import { dragSprite, dragSpriteHandle, drawFrame, selectSprite, spriteAt, spriteKey } from "./sprite-handles.js";

/** @type {Record<string, Point>} */
export const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };
/** In CSS pixels, from the pointer to its label. */
const LABEL_OFFSET = 16;

const label = byId("pointed");
/** @type {Point | null} */
let pointer = null;
/** @type {{sprite: Sprite, run: number} | null} */
let pointed = null;
let isAsking = false;

/** Asks again until the answer is for where the pointer now is. */
async function point() {
  isAsking = true;
  for (let asked = null; pointer && asked !== pointer; ) {
    asked = pointer;
    const sprite = await spriteAt(asked).catch(() => null);
    show(pointer && sprite);
  }
  isAsking = false;
}

/** @param {Sprite | null} sprite */
function show(sprite) {
  pointed = sprite && { sprite, run: state.status.shown };
  label.hidden = !sprite;
  if (sprite && pointer) {
    const facts = [sprite.at.map((part) => rounded(part, 1)).join(", "), `× ${rounded(sprite.scale, 2)}`];
    facts.push(...(sprite.rotation ? [`${rounded(sprite.rotation)}°`] : []), ...sprite.zones);
    const kind = `${sprite.pin !== null || sprite.isHeld ? "pinned in" : "in"} ${sprite.layer}`;
    fill(label, make("b", {}, sprite.name), ` ${kind}`, make("small", {}, facts.join("  ·  ")));
    const [x, y] = times(toScreen(pointer), 1 / devicePixelRatio);
    label.style.left = `${Math.min(x + LABEL_OFFSET, canvas.clientWidth - label.offsetWidth)}px`;
    label.style.top = `${Math.min(y + LABEL_OFFSET, canvas.clientHeight - label.offsetHeight)}px`;
  }
  update();
}

/** @type {Tool} */
export const selectTool = {
  cursor: "default",

  async press({ at }) {
    const held = dragSpriteHandle(at) ?? dragSelectedShape(at);
    const edge = shapeAt(at, true);
    if (held || edge) {
      return held ?? (edge ? dragShape(edge, at) : null);
    }
    const sprite = await spriteAt(at);
    const shape = shapeAt(at, false);
    if (sprite || shape) {
      return sprite ? dragSprite(sprite, at) : shape ? dragShape(shape, at) : null;
    }
    select(selectedLayer() ? "layer" : "scene", selectedLayer()?.position);
    return null;
  },

  hover(now) {
    pointer = now?.at ?? null;
    if (!pointer) {
      show(null);
    } else if (!isAsking) {
      point();
    }
  },

  doubleClick: ({ at }) => togglePoint(at),

  key(event) {
    const arrow = ARROWS[event.key];
    const nudge = arrow ? times(arrow, event.shiftKey ? 10 : 1) : null;
    if (spriteKey(event, nudge) || (nudge && nudgeShapes(nudge))) {
      return true;
    }
    const hasShapes = shapesOf(selected()).length > 0;
    if (hasShapes && (event.key === "Delete" || event.key === "Backspace")) {
      discard(selected());
    } else if (event.key === "Escape" && (hasShapes || state.sprite)) {
      select(selectedLayer() ? "layer" : "scene", selectedLayer()?.position);
    } else if (event.key === "Enter") {
      spriteAt(toCanvas(screenCentre())).then((sprite) => sprite && selectSprite(sprite));
    } else {
      return false;
    }
    return true;
  },

  leave() {
    pointer = null;
    show(null);
  },

  draw(context) {
    if (pointed?.run === state.status.shown) {
      drawFrame(context, pointed.sprite);
    }
  },
};
