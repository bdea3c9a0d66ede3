// The list of all that the scene holds.

import { byId, counted, iconButton, make, rebuilder } from "../dom.js";
import { add, addLayer, discard, reorder, select, titleOf } from "../model/actions.js";
import { entries, freeName, reportOf, sceneEntry, selected } from "../model/scene.js";
import { state, subscribe, toggle, update } from "../model/state.js";
import { canvasSize } from "../stage/camera.js";
import { emblem, paletteVersion } from "./sprites.js";

/** A generated scene may have thousands. The rest are picked on the canvas. */
const MOST_LISTED = 200;

/** @type {{title: string, sections: Section[], adding?: [label: string, add: () => void]}[]} */
const LISTS = [
  { title: "Layers", sections: ["layer"], adding: ["Add a layer", () => addLayer()] },
  {
    title: "Obstacles and zones",
    sections: ["obstacle", "zone"],
    adding: ["Draw a shape", () => update({ tool: "polygon" })],
  },
  { title: "Fields", sections: ["field"], adding: ["Add a field", addField] },
  { title: "Routes", sections: ["route"], adding: ["Add a route", addRoute] },
  { title: "Pins and erasures", sections: ["pin", "erase"] },
];

/** @type {Entry | null} */
let draggedLayer = null;

function addField() {
  add("field", () => ({ name: freeName("field"), noise: { size: Math.ceil(Math.max(...canvasSize()) / 3) } }));
}

/** From side to side, to start with. */
function addRoute() {
  const [width, height] = canvasSize();
  const inset = Math.ceil(Math.min(width, height) / 30);
  const y = Math.round(height / 2);
  const name = freeName(
    "route",
    entries("route").map((route) => route.name),
  );
  add("route", () => ({
    name,
    through: [
      [inset, y],
      [width - inset, y],
    ],
    width: inset,
  }));
}

/** @param {Entry} layer */
function tally(layer) {
  const report = reportOf(layer.name);
  const isShort = report && report.placed < report.required;
  return report && make("small", { className: isShort ? "short" : "" }, counted(report.placed));
}

/**
 * @param {KeyboardEvent} event
 * @param {Entry} entry
 */
function onKey(event, entry) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[event.key];
  const all = /** @type {HTMLElement[]} */ ([...byId("contents").querySelectorAll(".entry")]);
  if (step && event.altKey && entry.section === "layer") {
    reorder(entry, step);
  } else if (step) {
    all[all.indexOf(/** @type {HTMLElement} */ (event.target)) + step]?.click();
  } else if ((event.key === "Delete" || event.key === "Backspace") && entry.section !== "scene") {
    // A held key would go on to delete whatever is selected next.
    if (!event.repeat) {
      discard(entry);
    }
  } else {
    return;
  }
  event.preventDefault();
  event.stopPropagation();
}

/** @param {Entry} entry */
function item(entry) {
  const isLayer = entry.section === "layer";
  const isHidden = isLayer && state.hidden.has(entry.name);
  const name = make(
    "button",
    { type: "button", className: "entry", ariaLabel: titleOf(entry), ariaCurrent: `${isSelected(entry)}` },
    isLayer ? emblem(entry) : make("span", { className: `emblem ${entry.section}` }),
    make("span", { className: "name" }, titleOf(entry)),
    isLayer && tally(entry),
  );
  name.onclick = () => select(entry.section, entry.position);
  name.ondblclick = () => byId("inspector").querySelector("input")?.select();
  name.onkeydown = (event) => onKey(event, entry);
  const label = `${isHidden ? "Show" : "Hide"} ${entry.name}`;
  const eye = isLayer && iconButton(isHidden ? "hidden" : "shown", label, () => toggle(state.hidden, entry.name));
  const element = make("li", { className: isHidden ? "hidden" : "", draggable: isLayer }, name, eye);
  if (isLayer) {
    makeSortable(element, entry);
  }
  return element;
}

/**
 * @param {HTMLElement} element
 * @param {Entry} layer
 */
function makeSortable(element, layer) {
  element.ondragstart = () => {
    draggedLayer = layer;
  };
  element.ondragend = () => {
    draggedLayer = null;
  };
  element.ondragover = (event) => {
    if (draggedLayer) {
      event.preventDefault();
      element.dataset.side = draggedLayer.position > layer.position ? "before" : "after";
    }
  };
  element.ondragleave = () => delete element.dataset.side;
  element.ondrop = () => {
    delete element.dataset.side;
    if (draggedLayer) {
      reorder(draggedLayer, layer.position - draggedLayer.position);
    }
  };
}

/** @param {Entry} entry */
function isSelected({ section, position }) {
  return selected().section === section && selected().position === position;
}

function build() {
  const lists = LISTS.map(({ title, sections, adding }) => {
    const all = sections.flatMap(entries);
    const listed = all.filter((entry, index) => index < MOST_LISTED || isSelected(entry));
    const more =
      all.length > listed.length && make("li", {}, make("small", {}, `and ${all.length - listed.length} more`));
    const heading = make("h2", {}, title, adding && iconButton("plus", ...adding));
    return (adding || all.length > 0) && make("section", {}, heading, make("ul", {}, ...listed.map(item), more));
  });
  return [make("ul", {}, item(sceneEntry())), ...lists];
}

export function startContents() {
  const panel = byId("contents");
  const dependencies = () => [
    LISTS.flatMap(({ sections }) => sections.flatMap(entries)).map((entry) => [titleOf(entry), entry.index]),
    state.status.run?.report.layers.map((layer) => [layer.placed, layer.required]),
    [selected().section, selected().position, [...state.hidden], paletteVersion()],
  ];
  const rebuild = rebuilder(panel, dependencies, build);
  subscribe(() => {
    const wasOnEntry = document.activeElement?.matches("#contents .entry");
    rebuild();
    if (wasOnEntry) {
      /** @type {HTMLElement | null} */ (panel.querySelector("[aria-current=true]"))?.focus();
    }
  });
}
