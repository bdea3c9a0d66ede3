// Pinning and erasing single sprites.

import { addition } from "./actions.js";
import { entries, remove, set } from "./scene.js";
import { rounded } from "./values.js";

/** Of an erasure that takes just the sprite whose pivot is at its centre. */
const DOT_RADIUS = 0.01;

/** @param {Sprite} sprite */
function pinOf(sprite) {
  if (sprite.isHeld) {
    throw new Error("This sprite is pinned in the kept file. Move or delete it there.");
  }
  return sprite.pin === null ? undefined : entries("pin")[sprite.pin];
}

/**
 * @param {Sprite} sprite
 * @returns {Edit}
 */
export function erasing(sprite) {
  const pin = pinOf(sprite);
  if (pin) {
    return remove(pin);
  }
  const dots = sprite.pivots.map(([x, y]) => ({ x, y, radius: DOT_RADIUS }));
  return addition("erase", { circle: dots.length > 1 ? dots : (dots[0] ?? null), layers: [sprite.layer] });
}

/**
 * A sprite that a layer placed is erased, and a pin takes over.
 * @param {Sprite} sprite
 * @param {Pose} pose
 */
export function pinning(sprite, pose) {
  const keys = keysOf(pose);
  const pin = pinOf(sprite);
  if (pin) {
    const before = keysOf(sprite);
    const changed = Object.entries(keys).filter(([key, value]) => before[key] !== value);
    return changed.map(([key, value]) => set(pin, key, value));
  }
  const looks = { "flip-x": sprite.flipX || null, "flip-y": sprite.flipY || null, tint: sprite.tint };
  return [erasing(sprite), addition("pin", { layer: sprite.layer, sprite: sprite.sprite, ...keys, ...looks })];
}

/**
 * @param {Pose} pose
 * @returns {Record<string, number>}
 */
function keysOf({ at: [x, y], rotation, scale }) {
  return { x: rounded(x, 3), y: rounded(y, 3), rotation: rounded(rotation, 3), scale: rounded(scale, 4) };
}
