// The bars around the picture: the file and its actions, the tools, and the view.

import { button, byId, iconButton, make, rebuilder } from "../dom.js";
import { approve, exportOutputs, release } from "../model/actions.js";
import { entries, isApproved, selectedLayer } from "../model/scene.js";
import { state, subscribe, toggle, update } from "../model/state.js";
import { go } from "../model/sync.js";
import { BRUSH_SIZES } from "../stage/brush-tools.js";
import { camera, fit, zoomStep, zoomTo } from "../stage/camera.js";

/** @type {{name: ToolName, label: string, key: string, hint: string}[]} */
export const TOOLS = [
  { name: "select", label: "Select", key: "v", hint: "Drag a sprite to pin it. Space-drag pans." },
  { name: "pan", label: "Pan", key: "h", hint: "Drag to pan, and scroll to zoom." },
  { name: "rect", label: "Rectangle", key: "r", hint: "Drag from corner to corner." },
  { name: "circle", label: "Circle", key: "c", hint: "Drag from the centre." },
  { name: "polygon", label: "Polygon", key: "p", hint: "Draw freehand, or click corners and press Enter." },
  { name: "path", label: "Path", key: "l", hint: "Draw freehand, or click points and press Enter." },
  { name: "paint", label: "Paint density", key: "b", hint: "Alt clears." },
  { name: "erase", label: "Erase", key: "e", hint: "" },
];

function saveState() {
  if (!state.isConnected) {
    return "Stopped";
  }
  if (!state.status.file.isSaved) {
    return "Not saved yet";
  }
  return state.unsaved > 0 || state.status.isDraft ? "Editing…" : "Saved";
}

function header() {
  const { name, folder, undo, redo } = state.status.file;
  document.title = `${name} – beans studio`;
  const variations = () => update({ showsVariations: !state.showsVariations });
  return [
    make("h1", { title: folder }, name),
    make("small", { id: "saved" }),
    iconButton("undo", "Undo", () => go("undo"), { disabled: !undo, title: `Undo: ${undo ?? "nothing"} (Ctrl+Z)` }),
    iconButton("redo", "Redo", () => go("redo"), {
      disabled: !redo,
      title: `Redo: ${redo ?? "nothing"} (Ctrl+Shift+Z)`,
    }),
    make("span", { className: "gap" }),
    button("Variations", variations, { ariaPressed: `${state.showsVariations}`, title: "See other seeds (S)" }),
    isApproved() && button("Release", release, { className: "quiet", title: "Stop keeping the approved layout" }),
    button(isApproved() ? "Approve again" : "Approve", approve, {
      className: isApproved() ? "approved" : "",
      title: "Keep this layout, so that edits revise it",
    }),
    button("Export", exportOutputs, { className: "primary", title: "Write the scene's outputs (Ctrl+E)" }),
  ];
}

/**
 * @param {string} label
 * @param {boolean} isOn
 * @param {() => void} onclick
 */
function pill(label, isOn, onclick) {
  return button(label, onclick, { className: "pill", ariaPressed: `${isOn}` });
}

/**
 * @param {string} label
 * @param {"size" | "density"} key
 * @param {{min: string, max: string, step: string}} range
 */
function brushSlider(label, key, range) {
  const input = make("input", { type: "range", ariaLabel: `Brush ${key}`, ...range, value: `${state.brush[key]}` });
  input.dataset.brush = key;
  input.oninput = () => {
    state.brush[key] = input.valueAsNumber;
  };
  return make("label", {}, label, input);
}

function toolOptions() {
  const size = () =>
    brushSlider("Size", "size", { min: `${BRUSH_SIZES.least}`, max: `${BRUSH_SIZES.most}`, step: "1" });
  const layer = selectedLayer()?.name;
  /** @param {boolean} erasesAll */
  const reach = (erasesAll) => () => update({ brush: { ...state.brush, erasesAll } });
  switch (state.tool) {
    case "select":
    case "pan":
      return [];
    case "paint":
      return [size(), brushSlider(`Density of ${layer ?? "a layer"}`, "density", { min: "0", max: "1", step: "0.05" })];
    case "erase":
      return [
        size(),
        layer && pill(`Only ${layer}`, !state.brush.erasesAll, reach(false)),
        pill("All layers", state.brush.erasesAll || !layer, reach(true)),
      ];
    default:
      return [
        pill("Obstacle", state.drawnKind === "obstacle", () => update({ drawnKind: "obstacle" })),
        pill("Zone", state.drawnKind === "zone", () => update({ drawnKind: "zone" })),
      ];
  }
}

function tools() {
  const buttons = TOOLS.map(({ name, label, key }) =>
    iconButton(name, label, () => update({ tool: name }), {
      title: `${label} (${key.toUpperCase()})`,
      ariaPressed: `${state.tool === name}`,
    }),
  );
  const hint = TOOLS.find(({ name }) => name === state.tool)?.hint;
  return [make("div", { role: "toolbar", ariaLabel: "Tools" }, ...buttons), ...toolOptions(), make("small", {}, hint)];
}

/** @returns {[Overlay, string][]} Those that the scene has something for. */
function overlays() {
  const run = state.status.run;
  /** @type {[Overlay, string, unknown][]} */
  const all = [
    ["outlines", "Outlines", true],
    ["colliders", "Colliders", true],
    ["regions", "Regions", true],
    ["field", "Field", true],
    ["routes", "Routes", entries("route").length > 0],
    ["faults", "Faults", true],
    ["map", "Map", run?.hasMap],
    ["repeat", "Repeat", run?.periods.some(Boolean)],
  ];
  return all.flatMap(([name, label, isOfUse]) => (isOfUse ? [/** @type {[Overlay, string]} */ ([name, label])] : []));
}

function footer() {
  return [
    ...overlays().map(([name, label]) => pill(label, state.overlays.has(name), () => toggle(state.overlays, name))),
    make("span", { className: "gap" }),
    iconButton("minus", "Zoom out", () => zoomStep(-1)),
    button("", () => zoomTo(1), {
      id: "zoom",
      className: "quiet",
      title: "Actual pixels (1)",
      ariaLabel: "Actual pixels",
    }),
    iconButton("plus", "Zoom in", () => zoomStep(1)),
    button("Fit", fit, { className: "quiet", title: "Fit the canvas (0)" }),
  ];
}

/** What changes too often to rebuild its bar for. */
function showFigures() {
  byId("saved").textContent = saveState();
  byId("zoom").textContent = `${(100 * camera.zoom).toFixed(camera.zoom < 0.1 ? 1 : 0)}%`;
  const size = /** @type {HTMLInputElement | null} */ (document.querySelector("[data-brush=size]"));
  if (size) {
    size.valueAsNumber = state.brush.size;
  }
}

export function startBars() {
  const file = () => ({ ...state.status.file, revision: 0 });
  const toolState = () => [state.tool, state.drawnKind, state.brush.erasesAll, selectedLayer()?.name];
  subscribe(rebuilder(byId("header"), () => [file(), isApproved(), state.showsVariations], header));
  subscribe(rebuilder(byId("tools"), toolState, tools));
  subscribe(rebuilder(byId("footer"), () => [overlays(), [...state.overlays]], footer));
  subscribe(showFigures);
}
