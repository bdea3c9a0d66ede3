// Following a name wherever the scene uses it, when it is changed or deleted.

import { entries, remove, SECTIONS, sceneEntry, set } from "./scene.js";
import { isSame, isTable, listOf } from "./values.js";

/** Keys whose value is a name or a list of names. In `near` and its like, one of the table's is. */
const NAMING = ["inside", "avoid", "ground", "along", "align", "clear-of", "ignore", "through", "blocked-by"];
NAMING.push("layer", "layers", "region", "redo", "only", "near", "tuck", "distance", "expect");
/** The keys of such a table that hold the name. */
const INNER = ["to", "under", "layer"];
/** Keys whose table has names for keys. */
const KEYED = ["gap-to", "resize"];
/** Keys whose value is a field. */
const FIELDS = ["density", "scale-by", "tint-by", "align", "show-field", "times"];

/**
 * @typedef {object} Renaming
 * @property {string} old
 * @property {string | null} name Null if it is deleted.
 * @property {boolean} isField
 */

/**
 * The edits that keep the rest of the scene whole when `entry` gets another name, or none.
 * @param {Entry} entry
 * @param {string | null} name
 */
export function follow(entry, name) {
  const renaming = { old: entry.name, name, isField: entry.section === "field" };
  /** @type {Edit[]} */
  const edits = [];
  /** @type {Edit[]} */
  const removals = [];
  for (const user of [sceneEntry(), ...SECTIONS.flatMap(entries)]) {
    const keys = Object.keys(user.table).filter((key) => user.section !== "scene" || key !== "layer");
    for (const key of keys) {
      const value = renamed(key, user.table[key] ?? null, renaming);
      if (isSame(value, user.table[key])) {
        continue;
      }
      if (value === null && isNothingWithout(user, key)) {
        removals.unshift(remove(user));
        break;
      }
      // A field that measured from it stays, for those that use it.
      edits.push(...(value === null && key === "distance" ? [set(user, "radial", {})] : []), set(user, key, value));
    }
  }
  return [...edits, ...removals];
}

/**
 * @param {Entry} entry
 * @param {string} key
 */
function isNothingWithout(entry, key) {
  return entry.section === "pin" || entry.section === "erase" || key === "through";
}

/**
 * @param {string} key
 * @param {Json} value
 * @param {Renaming} renaming
 * @returns {Json}
 */
function renamed(key, value, renaming) {
  if (KEYED.includes(key) && isTable(value)) {
    const pairs = Object.entries(value).map(([name, item]) => [renamedText(name, renaming, false), item]);
    const kept = pairs.filter(([name]) => name !== null);
    return kept.length > 0 || pairs.length === 0 ? Object.fromEntries(kept) : null;
  }
  if (!NAMING.includes(key) && !FIELDS.includes(key)) {
    return value;
  }
  const items = listOf(value).map((item) => renamedItem(key, item, renaming));
  const kept = items.filter((item) => item !== null);
  if (kept.length === 0 && items.length > 0) {
    return null;
  }
  return Array.isArray(value) ? kept : (kept[0] ?? null);
}

/**
 * @param {string} key
 * @param {Json} item
 * @param {Renaming} renaming
 * @returns {Json}
 */
function renamedItem(key, item, renaming) {
  if (typeof item === "string") {
    const asField = FIELDS.includes(key) ? renamedText(item, renaming, true) : item;
    return asField === item && NAMING.includes(key) ? renamedText(item, renaming, false) : asField;
  }
  const inner = isTable(item) && INNER.find((name) => name in item);
  if (!inner) {
    return item;
  }
  const name = renamedText(String(item[inner]), renaming, false);
  return name === null ? null : { ...item, [inner]: name };
}

/**
 * @param {string} text
 * @param {Renaming} renaming
 * @param {boolean} standsForField Otherwise it stands for a layer or a region.
 */
function renamedText(text, { old, name, isField }, standsForField) {
  /** What may stand before and after the name. */
  const [before, after] = standsForField
    ? [isField ? /^(invert:)?/ : /^(invert:)?distance:/, isField ? /^$/ : /^:[^:]+$/]
    : [isField ? /^field:(invert:)?/ : /^/, /^\??$/];
  const prefix = text.match(before)?.[0];
  const suffix = text.slice((prefix ?? "").length + old.length);
  if (prefix === undefined || !text.startsWith(old, prefix.length) || !after.test(suffix)) {
    return text;
  }
  return name === null ? null : `${prefix}${name}${suffix}`;
}
