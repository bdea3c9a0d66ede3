// All that the page knows. Only `status` is about the scene; the rest is how it is looked at.

import { request } from "../api.js";

const [settings, status] = await Promise.all(
  ["settings", "status?after=0"].map(async (path) => (await request(path)).json()),
);

export const state = {
  /** @type {Settings} */
  settings,
  /** @type {Status} */
  status,
  isConnected: true,
  /** How many edits are on their way to the file. */
  unsaved: 0,
  /** @type {{section: Section | "scene", position: number}} */
  selection: { section: "layer", position: 0 },
  /** @type {Sprite | null} The one that has handles. */
  sprite: null,
  /** @type {Set<string>} Layers, by name. */
  hidden: new Set(),
  /** @type {Set<Overlay>} */
  overlays: new Set(["outlines", "faults", "map", "repeat"]),
  /** @type {ToolName} */
  tool: "select",
  /** @type {"obstacle" | "zone"} */
  drawnKind: "obstacle",
  /** In pixels of the screen, so that it suits any zoom. */
  brush: { size: 80, density: 1, erasesAll: false },
  showsVariations: false,
};

/** @type {(() => void)[]} */
const views = [];

/** @param {() => void} view It is called now, and after every change. */
export function subscribe(view) {
  views.push(view);
  view();
}

/** @param {Partial<typeof state>} [changes] */
export function update(changes = {}) {
  Object.assign(state, changes);
  for (const view of views) {
    view();
  }
}

/**
 * @template T
 * @param {Set<T>} set
 * @param {T} item
 */
export function toggle(set, item) {
  if (!set.delete(item)) {
    set.add(item);
  }
  update();
}
