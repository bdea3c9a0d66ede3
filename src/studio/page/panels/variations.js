// Thumbnails of other seeds, for the whole scene or for one layer.

import { pixelsOf, post } from "../api.js";
import { button, byId, fill, iconButton, make, rebuilder } from "../dom.js";
import { newSeed, reseeding } from "../model/actions.js";
import { entries, sceneEntry, selectedLayer } from "../model/scene.js";
import { state, subscribe, update } from "../model/state.js";
import { commit } from "../model/sync.js";
import { canvasSize } from "../stage/camera.js";
import { wholeFrame } from "../stage/picture.js";
import { complain } from "../toast.js";

const COUNT = 6;
/** In CSS pixels. */
const SIDE = 220;

let seeds = newSeeds();
let isOfLayer = false;
let requests = new AbortController();

function newSeeds() {
  return Array.from({ length: COUNT }, newSeed);
}

function subject() {
  return (isOfLayer && selectedLayer()) || sceneEntry();
}

/** What the thumbnails depend on. Picking one changes none of it, so the others stay to compare. */
function dependencies() {
  const { section, position } = subject();
  const { seed, redo, layer, ...scene } = sceneEntry().table;
  const layers = entries("layer").map((one) =>
    section === "layer" && one.position === position ? { ...one.table, seed: 0 } : one.table,
  );
  return JSON.stringify([
    seeds,
    section,
    position,
    section === "layer" && seed,
    scene,
    layers,
    state.status.files,
    [...state.hidden],
  ]);
}

/**
 * One after another, so that the picture itself never waits long.
 * @param {HTMLCanvasElement[]} canvases
 * @param {AbortSignal} signal
 */
async function draw(canvases, signal) {
  const frame = wholeFrame((SIDE * devicePixelRatio) / Math.max(...canvasSize()));
  const window = { ...frame, hidden: [...state.hidden], map: true };
  for (const [index, canvas] of canvases.entries()) {
    const change = { revision: state.status.file.revision, edits: reseeding(subject(), seeds[index] ?? 0) };
    const pixels = await pixelsOf(await post("variation", { change, window }, signal), frame.width);
    Object.assign(canvas, { width: frame.width, height: frame.height, ariaBusy: "false" });
    canvas.getContext("2d")?.putImageData(pixels, 0, 0);
  }
}

function controls() {
  const layer = selectedLayer();
  /** @type {(label: string, isLayer: boolean) => HTMLElement} */
  const scope = (label, isLayer) => {
    const choose = () => {
      isOfLayer = isLayer;
      update();
    };
    return button(label, choose, { className: "pill", ariaPressed: `${(subject() === layer) === isLayer}` });
  };
  const more = () => {
    seeds = newSeeds();
    update();
  };
  return [
    scope("Whole scene", false),
    layer && scope(`Only ${layer.name}`, true),
    make("span", { className: "gap" }),
    button("More", more, { className: "quiet" }),
    iconButton("close", "Close variations", () => update({ showsVariations: false })),
  ];
}

/** @param {HTMLElement} strip */
function showThumbnails(strip) {
  const canvases = seeds.map(() => make("canvas", { ariaBusy: "true" }));
  const buttons = seeds.map((seed, index) => {
    const onclick = () => commit("Pick a variation", () => ({ edits: reseeding(subject(), seed) }));
    return make("button", { type: "button", onclick, ariaLabel: `Seed ${seed}`, value: `${seed}` }, canvases[index]);
  });
  fill(strip, ...buttons);
  requests.abort();
  requests = new AbortController();
  const { signal } = requests;
  draw(canvases, signal).catch((error) => signal.aborted || state.status.error || complain(error));
}

export function startVariations() {
  const panel = byId("variations");
  const bar = make("div", { className: "bar" });
  const strip = make("div", { className: "strip" });
  fill(panel, bar, strip);
  const showControls = rebuilder(bar, () => [isOfLayer, selectedLayer()?.name], controls);
  let known = "";
  subscribe(() => {
    panel.hidden = !state.showsVariations;
    if (panel.hidden) {
      requests.abort();
      known = "";
      return;
    }
    showControls();
    const { shown, asked, isDraft } = state.status;
    if (shown === asked && !isDraft && state.unsaved === 0 && dependencies() !== known) {
      known = dependencies();
      showThumbnails(strip);
    }
    for (const one of strip.querySelectorAll("button")) {
      one.ariaPressed = `${one.value === String(subject().table.seed)}`;
    }
  });
}
