// The options of whatever is selected: the common ones and those in use first, then the rest by job.

import { control, labelOf, row } from "../controls/control.js";
import { text } from "../controls/inputs.js";
import { button, byId, fill, iconButton, make, saveTyping } from "../dom.js";
import { discard, redoing, rename, reorder, reroll, titleOf } from "../model/actions.js";
import { choose, entries, isApproved, latest, reportOf, selected } from "../model/scene.js";
import { SHAPE_KEYS } from "../model/shapes.js";
import { state, subscribe } from "../model/state.js";
import { commit, Gesture } from "../model/sync.js";
import { spritePicker } from "./sprites.js";

/** @type {Partial<Record<Entry["section"], string[]>>} The other kinds have few options, and show all. */
const COMMON = {
  layer: ["strategy", "count", "fill", "size", "scale", "rotate", "gap", "flip", "tint", "density", "inside", "avoid"],
  scene: ["width", "height", "seed", "background", "margin", "wrap", "repeat", "filter", "output"],
};
/** @type {Record<Entry["section"], string>} */
const KINDS = {
  scene: "",
  layer: "Layer",
  obstacle: "Obstacle: keeps sprites out",
  zone: "Zone: layers can keep inside it, avoid it or follow it",
  field: "Field: layers can vary by it",
  route: "Route: a way that no sprite closes",
  pin: "Pin: a sprite placed by hand",
  erase: "Erasure",
};

/** @type {Set<string>} They stay open from one layer to the next. */
const openGroups = new Set();

/** @typedef {{element: HTMLElement, show: () => void}} Part */

/**
 * @param {Entry} place What was selected when the control was made. A field saves as it loses the focus, by when that may have changed.
 * @param {string} name
 * @param {(value: Json) => void} show
 * @returns {Sink}
 */
function sinkFor(place, name, show) {
  /** @type {Gesture | null} */
  let gesture = null;
  /** @param {Json} value */
  const plan = (value) => () => ({ edits: choose(latest(place), name, value) });
  return {
    preview(value) {
      gesture ??= new Gesture();
      gesture.preview(plan(value));
    },
    commit(value) {
      (gesture ?? new Gesture()).commit(`Change ${name}`, plan(value));
      gesture = null;
      show(value);
    },
  };
}

/**
 * What an option comes to while it is not given.
 * @param {string} name
 */
function actual(name) {
  const entry = selected();
  const run = entry.section === "scene" ? state.status.run : null;
  const known = { count: reportOf(entry.name)?.requested, width: run?.width, height: run?.height };
  return new Map(Object.entries(known)).get(name) ?? Number.NaN;
}

/**
 * @param {Setting} setting
 * @returns {Part}
 */
function option(setting) {
  const { name } = setting;
  const label = name === "sprites" ? "Inputs" : labelOf(name);
  // Shown at once, so that the next edit of a list builds on this one even before it is saved.
  const sink = sinkFor(selected(), name, (value) => made.show(value));
  const made = control({ ...setting, label }, sink, () => actual(name));
  const element = row(label, made, () => sink.commit(null));
  element.title = `${setting.help.replaceAll("`", "")}${setting.default && ` (default: ${setting.default})`}`;
  element.dataset.words = `${name} ${label} ${setting.help}`.toLowerCase();
  const isFlagsOwn = selected().section === "scene" || !state.settings.tables.scene.some((one) => one.name === name);
  const flag =
    isFlagsOwn && ["scene", "layer"].includes(selected().section) ? state.status.file.flags[name] : undefined;
  if (flag !== undefined) {
    fill(element, make("span", { className: "name" }, label), make("small", {}, `${flag}, from --${name}`));
  }
  return {
    element,
    show() {
      const value = selected().table[name] ?? null;
      element.classList.toggle("given", value !== null);
      made.show(value);
    },
  };
}

/**
 * @param {string} title
 * @param {Part[]} parts
 */
function group(title, parts) {
  const element = make(
    "details",
    { open: openGroups.has(title) },
    make("summary", {}, title),
    ...parts.map((part) => part.element),
  );
  element
    .querySelector("summary")
    ?.addEventListener("click", () => (element.open ? openGroups.delete(title) : openGroups.add(title)));
  return element;
}

/**
 * @param {Entry} entry
 * @returns {Part}
 */
function heading(entry) {
  const isLayer = entry.section === "layer";
  const hasName = state.settings.tables[entry.section].some((setting) => setting.name === "name");
  const subject = { name: "name", label: "Name", takes: "", default: "", schema: {} };
  const name = hasName && text(subject, { preview() {}, commit: (value) => rename(entry, String(value ?? "")) });
  const title = name ? name.element : make("h2");
  const earlier = iconButton("up", "Place earlier", () => reorder(selected(), -1));
  const later = iconButton("down", "Place later", () => reorder(selected(), 1));
  const bar = make(
    "div",
    { className: "heading" },
    title,
    isLayer && earlier,
    isLayer && later,
    (isLayer || entry.section === "scene") && iconButton("dice", "Reroll", () => reroll(selected())),
    entry.section !== "scene" && iconButton("trash", "Delete", () => discard(selected())),
  );
  const redo = button("Place it anew", () =>
    commit(`Redo ${selected().name}`, () => ({ edits: redoing([selected()]) })),
  );
  const approval = make("p", { className: "approval" }, "Approved sprites stay as they are. ", redo);
  return {
    element: make("div", {}, bar, !isLayer && make("small", { className: "kind" }, KINDS[entry.section]), approval),
    show() {
      const now = selected();
      if (name) {
        name.show(now.name);
      } else {
        title.textContent = titleOf(now);
      }
      earlier.disabled = now.position === 0;
      later.disabled = now.position === entries("layer").length - 1;
      approval.hidden = !isLayer || !isApproved() || !reportOf(now.name)?.kept;
    },
  };
}

/** @param {HTMLElement} panel */
function finder(panel) {
  const input = make("input", {
    type: "search",
    placeholder: "Find an option",
    ariaLabel: "Find an option",
    id: "finder",
  });
  input.oninput = () => {
    const words = input.value.trim().toLowerCase();
    for (const one of /** @type {NodeListOf<HTMLElement>} */ (panel.querySelectorAll("[data-words]"))) {
      one.hidden = !one.dataset.words?.includes(words);
    }
    for (const details of panel.querySelectorAll("details")) {
      details.hidden = !details.querySelector("[data-words]:not([hidden])");
      details.open = words !== "" || openGroups.has(details.firstChild?.textContent ?? "");
    }
  };
  return input;
}

/**
 * Shapes are drawn on the canvas, so only those that it has are listed, and no polygon.
 * @param {Entry} entry
 */
function settingsOf(entry) {
  const isShape = (/** @type {string} */ name) => SHAPE_KEYS.some((key) => key === name);
  return state.settings.tables[entry.section].filter(
    ({ name }) => name !== "name" && name !== "polygon" && (!isShape(name) || name in entry.table),
  );
}

/**
 * @param {HTMLElement} panel
 * @param {Entry} entry
 * @returns {Part[]}
 */
function build(panel, entry) {
  const settings = settingsOf(entry);
  const common = COMMON[entry.section] ?? settings.map((setting) => setting.name);
  const used = settings.filter(({ name }) => name in entry.table && name !== "sprites" && !common.includes(name));
  const first = [...common.flatMap((name) => settings.filter((setting) => setting.name === name)), ...used];
  const rest = Map.groupBy(
    settings.filter((setting) => !first.includes(setting)),
    (setting) => setting.group,
  );

  const top = heading(entry);
  const picker = entry.section === "layer" && !("sprites" in state.status.file.flags) ? spritePicker(entry) : null;
  const leading = first.map(option);
  const groups = [...rest].map(([title, settings]) => ({
    title: title.replace(", with --keep", ""),
    parts: settings.map(option),
  }));
  fill(
    panel,
    top.element,
    picker?.element,
    groups.length > 0 && finder(panel),
    make("div", { className: "leading" }, ...leading.map((part) => part.element)),
    ...groups.map(({ title, parts }) => group(title, parts)),
  );
  return [top, ...(picker ? [picker] : []), ...leading, ...groups.flatMap((one) => one.parts)];
}

export function startInspector() {
  const panel = byId("inspector");
  /** @type {Part[]} */
  let parts = [];
  let built = "";
  subscribe(() => {
    const entry = selected();
    const now = JSON.stringify([
      entry.section,
      entry.position,
      entry.among,
      SHAPE_KEYS.map((key) => key in entry.table),
    ]);
    const isNew = now !== built;
    if (isNew) {
      built = now;
      const focused = panel.contains(document.activeElement) ? document.activeElement?.ariaLabel : null;
      saveTyping();
      parts = build(panel, entry);
      [...panel.querySelectorAll("button")].find((one) => focused && one.ariaLabel === focused)?.focus();
    }
    // An edit that is on its way would have its control jump back for a moment.
    if (state.unsaved === 0 || isNew) {
      for (const part of parts) {
        part.show();
      }
    }
  });
}
