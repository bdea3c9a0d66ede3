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

/** They are drawn over when the scene changes, so that none blinks, or loses the focus or a click. */
let thumbnails = newThumbnails();
let isOfLayer = false;
/** @type {AbortController | null} Null while drawing is paused. */
let drawing = null;

function newThumbnails() {
  /** @type {Set<number>} */
  const seeds = new Set();
  while (seeds.size < COUNT) {
    seeds.add(newSeed());
  }
  return [...seeds].map((seed) => {
    const canvas = make("canvas", { ariaBusy: "true" });
    const onclick = () => commit("Pick a variation", () => ({ edits: reseeding(subject(), seed) }));
    const element = make("button", { type: "button", onclick, ariaLabel: `Seed ${seed}`, value: `${seed}` }, canvas);
    return { seed, canvas, element };
  });
}

const seeds = () => thumbnails.map(({ seed }) => seed);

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
    seeds(),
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
 * Draws those that are outdated, one after another, so that the picture itself never waits long.
 * @param {AbortSignal} signal
 */
async function draw(signal) {
  const frame = wholeFrame((SIDE * devicePixelRatio) / Math.max(...canvasSize()));
  const window = { ...frame, hidden: [...state.hidden], map: true };
  for (const { seed, canvas } of thumbnails.filter(({ canvas }) => canvas.ariaBusy === "true")) {
    const change = { revision: state.status.file.revision, edits: reseeding(subject(), seed) };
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
    thumbnails = newThumbnails();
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

function pause() {
  drawing?.abort();
  drawing = null;
}

function resume() {
  if (!drawing) {
    drawing = new AbortController();
    const { signal } = drawing;
    draw(signal).catch((error) => signal.aborted || state.status.error || complain(error));
  }
}

export function startVariations() {
  const panel = byId("variations");
  const bar = make("div", { className: "bar" });
  const strip = make("div", { className: "strip" });
  fill(panel, bar, strip);
  const showControls = rebuilder(bar, () => [isOfLayer, selectedLayer()?.name], controls);
  const showStrip = rebuilder(strip, seeds, () => thumbnails.map(({ element }) => element));
  let known = "";
  subscribe(() => {
    panel.hidden = !state.showsVariations;
    if (panel.hidden) {
      pause();
      return;
    }
    showControls();
    showStrip();
    const now = dependencies();
    const isOutdated = now !== known;
    known = now;
    for (const { seed, canvas, element } of thumbnails) {
      canvas.ariaBusy = isOutdated ? "true" : canvas.ariaBusy;
      element.ariaPressed = `${String(seed) === String(subject().table.seed)}`;
    }
    // An edit on its way makes the revision that a request names an old one.
    const { shown, asked, isDraft } = state.status;
    const isAtRest = shown === asked && !isDraft && state.unsaved === 0;
    if (isOutdated || !isAtRest) {
      pause();
    }
    if (isAtRest) {
      resume();
    }
  });
}
