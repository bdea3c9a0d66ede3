// What the user can do to the scene as a whole, and to its entries.

import { post } from "../api.js";
import { toast } from "../toast.js";
import { follow } from "./references.js";
import {
  choose,
  entries,
  freeName,
  isApproved,
  latest,
  ownIndex,
  remove,
  sceneEntry,
  set,
  successorOf,
} from "./scene.js";
import { state, update } from "./state.js";
import { commit, inTurn } from "./sync.js";
import { listOf } from "./values.js";

/** Seeds are below this, so that they are short enough to tell someone. */
const SEEDS = 100_000;

/**
 * @param {Section | "scene"} section
 * @param {number} [position]
 */
export function select(section, position = 0) {
  update({ selection: { section, position }, sprite: null });
}

/**
 * Gives each unnamed table the name that it has by its place, which is about to change.
 * @param {Entry["section"]} section
 */
function fixNames(section) {
  if (section !== "layer" && section !== "obstacle" && section !== "zone") {
    return [];
  }
  const unnamed = entries(section).filter((entry) => !("name" in entry.table));
  const needed = unnamed.filter((entry) => section === "layer" || follow(entry, `${entry.name}'`).length > 0);
  return needed.map((entry) => set(entry, "name", entry.name));
}

/**
 * Adds a table, and selects it.
 * @param {Section} section
 * @param {() => Table} table
 */
export async function add(section, table) {
  const isImplied = () => section === "layer" && listOf(sceneEntry().table.layer).length === 0;
  const plan = () => ({ edits: [...(isImplied() ? fixNames(section) : []), addition(section, table())] });
  if (await commit(`Add ${section}`, plan)) {
    select(section, entries(section).length - 1);
  }
}

/**
 * @param {Section} section
 * @param {Table} table
 * @returns {Edit}
 */
export function addition(section, table) {
  return { op: "add", section, table };
}

/** @param {string[]} [sprites] */
export function addLayer(sprites = []) {
  const stem = sprites[0]?.replace(/^.*\//, "").replace(/\.[^.]*$/, "") || "layer";
  return add("layer", () => ({ name: freeName(stem), sprites: sprites.length > 0 ? sprites : null, count: 30 }));
}

/**
 * @param {Entry} chosen
 * @param {string} name
 */
export async function rename(chosen, name) {
  let entry = successorOf(chosen) ?? chosen;
  if (name === entry.name || name === "") {
    update();
    return;
  }
  const isLayer = entry.section === "layer";
  const isSaved = await commit(`Rename ${entry.name}`, () => {
    entry = latest(entry);
    ownIndex(entry);
    if ((isLayer || entry.section === "field") && freeName(name) !== name) {
      throw new Error(`Something is called ${name} already.`);
    }
    const edits = [set(entry, "name", name), ...(hasNamesake(entry) ? [] : follow(entry, name))];
    return isLayer && isApproved() ? { edits, also: { do: "rename", layer: entry.name, to: name } } : { edits };
  });
  if (isSaved && state.hidden.delete(entry.name)) {
    update({ hidden: state.hidden.add(name) });
  }
  if (isSaved && isLayer && !isApproved()) {
    toast("A layer's pattern follows from its name, so it has changed. Approve first to keep it.");
  }
}

/**
 * Tables of one name are one region.
 * @param {Entry} entry
 */
function hasNamesake({ section, name }) {
  return section !== "scene" && entries(section).filter((other) => other.name === name).length > 1;
}

/** @param {Entry} chosen */
export async function discard(chosen) {
  const isSaved = await commit(`Delete ${titleOf(chosen)}`, () => {
    const entry = latest(chosen);
    const isNamed = ["layer", "obstacle", "zone", "field"].includes(entry.section) && !hasNamesake(entry);
    if (entry.section === "layer" && entries("layer").length === 1) {
      throw new Error("A scene needs a layer. Add another before you delete this one.");
    }
    return { edits: [...fixNames(entry.section), ...(isNamed ? follow(entry, null) : []), remove(entry)] };
  });
  if (isSaved) {
    // Not a layer after a shape, or one more Delete would take that.
    const isLayer = chosen.section === "layer";
    select(isLayer ? "layer" : "scene", isLayer ? Math.max(0, chosen.position - 1) : 0);
  }
}

/**
 * @param {Entry} layer
 * @param {number} by How many places later.
 */
export function reorder(layer, by) {
  commit(`Move ${layer.name}`, () => {
    const now = latest(layer);
    const other = entries("layer")[now.position + by];
    if (!other || other === now) {
      return {};
    }
    return {
      edits: [...fixNames("layer"), { op: "move", section: "layer", index: ownIndex(now), to: ownIndex(other) }],
    };
  });
}

export function newSeed() {
  return Math.floor(Math.random() * SEEDS);
}

/**
 * The edits that have these layers placed anew, in spite of an approved layout.
 * @param {Entry[]} layers
 */
export function redoing(layers) {
  const scene = sceneEntry();
  const names = new Set([...listOf(scene.table.redo), ...layers.map((layer) => layer.name)]);
  return isApproved() ? [set(scene, "redo", [...names])] : [];
}

/**
 * @param {Entry} entry A layer, or the scene.
 * @param {number} seed
 */
export function reseeding(entry, seed) {
  return [...choose(entry, "seed", seed), ...redoing(entry.section === "layer" ? [entry] : entries("layer"))];
}

/** @param {Entry} entry A layer, or the scene. */
export function reroll(entry) {
  commit(`Reroll ${entry.name}`, () => ({ edits: reseeding(latest(entry), newSeed()) }));
}

export async function approve() {
  if (await commit("Approve", () => ({ also: { do: "approve" } }))) {
    toast("Approved. From now on, edits revise this layout and leave the rest in place.");
  }
}

export function release() {
  const scene = sceneEntry();
  const revising = state.settings.tables.scene.filter((setting) => setting.group.startsWith("Revising"));
  const keys = ["keep", ...revising.map((setting) => setting.name)].filter((key) => key in scene.table);
  commit("Release", () => ({ edits: keys.map((key) => set(scene, key, null)) }));
}

export function exportOutputs() {
  inTurn(async (revision) => {
    toast("Exporting…");
    /** @type {{ok: boolean, lines: string[]}} */
    const { ok, lines } = await (await post("export", { revision })).json();
    const note = ok && state.hidden.size > 0 ? ["Hidden layers are in it too."] : [];
    toast([...lines, ...note].join("\n"), !ok);
  });
}

/** @param {Entry} entry */
export function titleOf({ section, name, table, position }) {
  if (section === "pin") {
    return `${table.sprite ?? table.layer ?? "pin"} at ${table.x}, ${table.y}`;
  }
  if (section === "erase") {
    return `erasure ${position + 1}${table.layers ? ` of ${listOf(table.layers).join(", ")}` : ""}`;
  }
  return name;
}
