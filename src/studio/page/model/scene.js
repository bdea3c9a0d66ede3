// The scene's tables as entries, and edits of them.

import { state } from "./state.js";
import { isSame, listOf, tableOf } from "./values.js";

/** @type {Section[]} */
export const SECTIONS = ["layer", "obstacle", "zone", "field", "route", "pin", "erase"];

/** @returns {Entry} */
export function sceneEntry() {
  return { section: "scene", position: 0, among: 1, index: 0, name: "Scene", table: state.status.scene ?? {} };
}

/** @type {WeakMap<Table, Map<Section, Entry[]>>} */
const known = new WeakMap();

/** @param {Section} section */
export function entries(section) {
  const scene = sceneEntry().table;
  const sections = known.get(scene) ?? new Map();
  known.set(scene, sections);
  /** @type {Entry[]} */
  const list = sections.get(section) ?? entriesIn(scene, section);
  sections.set(section, list);
  return list;
}

/**
 * @param {Table} scene
 * @param {Section} section
 */
function entriesIn(scene, section) {
  const tables = listOf(scene[section]).map(tableOf);
  // A scene with no layer has one of beans.
  if (section === "layer" && tables.length === 0 && state.status.scene) {
    tables.push({});
  }
  /** @type {Entry[]} */
  const list = [];
  for (const [position, { "#": index, ...table }] of tables.entries()) {
    const earlier = () => list.map((entry) => entry.name);
    const name = table.name ?? (section === "layer" ? freeName("scatter", earlier()) : `${section}${position + 1}`);
    const own = typeof index === "number" ? index : null;
    list.push({ section, position, among: tables.length, index: own, name: String(name), table });
  }
  return list;
}

/**
 * As the scene has it now.
 * @param {{section: Section | "scene", position: number}} place
 */
function entryAt({ section, position }) {
  return section === "scene" ? sceneEntry() : entries(section)[position];
}

/**
 * What has become of an entry, which may have been moved, changed or deleted since.
 * @param {Entry} entry
 */
export function successorOf(entry) {
  const all = entry.section === "scene" ? [sceneEntry()] : entries(entry.section);
  const inPlace = all.length === entry.among ? all[entry.position] : undefined;
  const namesakes = all.filter((other) => other.table.name === entry.name);
  if (namesakes.length === 1) {
    return namesakes[0];
  }
  return inPlace ?? all.find((other) => isSame(other.table, entry.table));
}

/**
 * For an edit that has waited its turn, and must not land on another table.
 * @param {Entry} entry
 */
export function latest(entry) {
  const now = successorOf(entry);
  if (!now) {
    throw new Error(`${entry.name} has gone from the scene.`);
  }
  return now;
}

export function selected() {
  return entryAt(state.selection) ?? sceneEntry();
}

/** @param {string} name */
export function layerNamed(name) {
  return entries("layer").find((layer) => layer.name === name);
}

/** The layer that brushes and dropped art are for. */
export function selectedLayer() {
  const entry = selected();
  return entry.section === "layer" ? entry : layerNamed(String(entry.table.layer));
}

/** @param {string} layer */
export function reportOf(layer) {
  return state.status.run?.report.layers.find((report) => report.name === layer);
}

export function isApproved() {
  return "keep" in sceneEntry().table || "keep" in state.status.file.flags;
}

/** Those of layers, regions and fields, which options refer to alike. */
export function names() {
  /** @type {Section[]} */
  const sections = ["layer", "obstacle", "zone", "field"];
  const own = sections.flatMap(entries).map((entry) => entry.name);
  return [...own, ...(state.status.run?.regions ?? [])];
}

/**
 * @param {string} stem
 * @param {string[]} [taken]
 */
export function freeName(stem, taken = names()) {
  let name = stem;
  for (let number = 2; taken.includes(name); number += 1) {
    name = `${stem}${number}`;
  }
  return name;
}

/**
 * @param {Entry} entry
 * @returns {Target}
 */
export function targetOf(entry) {
  const isAmendable = entry.section === "layer" || entry.section === "route";
  const isNamed = "name" in entry.table || !("include" in sceneEntry().table);
  if (entry.index === null && isAmendable && isNamed) {
    return { section: entry.section, name: entry.name };
  }
  return { section: entry.section, index: ownIndex(entry) };
}

/** @param {Entry} entry */
export function ownIndex(entry) {
  if (entry.index === null) {
    throw new Error(`${entry.name} comes from an included scene. Change it there.`);
  }
  return entry.index;
}

/**
 * Null removes the key.
 * @param {Entry} entry
 * @param {string} key
 * @param {Json} value
 * @returns {Edit}
 */
export function set(entry, key, value) {
  return entry.section === "scene" ? { op: "set", key, value } : { op: "set", entry: targetOf(entry), key, value };
}

/**
 * As `set`, and removes the keys that say the same in another way.
 * @param {Entry} entry
 * @param {string} key
 * @param {Json} value
 */
export function choose(entry, key, value) {
  const rivalries = [state.settings.amounts, ["seed", "seeds"], ["noise", "distance", "linear", "radial", "image"]];
  const rivals = rivalries.find((keys) => value !== null && keys.includes(key)) ?? [];
  const gone = rivals.filter((rival) => rival !== key && rival in entry.table);
  return [set(entry, key, value), ...gone.map((rival) => set(entry, rival, null))];
}

/**
 * @param {Entry} entry
 * @returns {Edit}
 */
export function remove(entry) {
  return { op: "remove", section: entry.section, index: ownIndex(entry) };
}
