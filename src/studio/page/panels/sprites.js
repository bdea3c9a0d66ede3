// Choosing a layer's sprites from thumbnails, and taking in art that is dropped or picked.

import { request } from "../api.js";
import { button, make, rebuilder } from "../dom.js";
import { addLayer } from "../model/actions.js";
import { entries, latest, selected, set, successorOf } from "../model/scene.js";
import { state, subscribe, update } from "../model/state.js";
import { commit, inTurn } from "../model/sync.js";
import { listOf } from "../model/values.js";
import { toast } from "../toast.js";

/** These decide what an input stands for, so sprites are shared only by layers that agree on them. */
const CUTTING = ["cell", "cell-spacing", "cell-margin", "key", "split"];
const SHEET = /\.(json|xml|atlas|plist|tsx)$/i;

/** @type {Map<string, Listing>} By its cutting and its input. */
const listings = new Map();
/** @type {Map<string, Map<string, Swatch>>} By their cutting, all that the scene has had while the page was open. */
const seen = new Map();
let version = 0;

const cuttingOf = (/** @type {Entry} */ layer) => JSON.stringify(CUTTING.map((key) => layer.table[key]));
const inputsOf = (/** @type {Entry} */ layer) => listOf(layer.table.sprites).map(String);
const listingOf = (/** @type {Entry} */ layer, /** @type {string} */ input) => listings.get(cuttingOf(layer) + input);

/** Asks what the inputs stand for, whenever they or the art have changed. */
export function followPalette() {
  let known = "";
  subscribe(async () => {
    const { shown, asked, isDraft, files } = state.status;
    const layers = entries("layer");
    const now = JSON.stringify([files, layers.map((layer) => [cuttingOf(layer), inputsOf(layer)])]);
    if (now === known || shown !== asked || isDraft) {
      return;
    }
    known = now;
    /** @type {Listing[][] | null} */
    const palette = await request("palette").then(
      (response) => response.json(),
      () => null,
    );
    if (!palette || state.status.asked !== asked) {
      known = palette ? "" : known;
    } else {
      remember(layers, palette);
    }
    update();
  });
}

/**
 * @param {Entry[]} layers
 * @param {Listing[][]} palette
 */
function remember(layers, palette) {
  for (const layer of layers) {
    const swatches = seen.get(cuttingOf(layer)) ?? new Map();
    seen.set(cuttingOf(layer), swatches);
    for (const [index, listing] of (palette[layer.position] ?? []).entries()) {
      listings.set(cuttingOf(layer) + inputsOf(layer)[index], listing);
      for (const swatch of [...listing.chosen, ...listing.siblings]) {
        swatches.set(swatch.input, swatch);
      }
    }
  }
  version += 1;
}

/** @param {Swatch} swatch */
function thumbnail({ input }) {
  const query = new URLSearchParams({ input, files: `${state.status.files}` });
  return make("img", { loading: "lazy", src: `api/thumbnail?${query}`, alt: "", draggable: false });
}

/**
 * Of the layer's first sprite.
 * @param {Entry} layer
 */
export function emblem(layer) {
  const first = listingOf(layer, inputsOf(layer)[0] ?? "")?.chosen[0];
  return make("span", { className: first ? "emblem" : "emblem bean" }, first && thumbnail(first));
}

export function paletteVersion() {
  return version;
}

/**
 * The weight of each of the layer's sprites, by its input. A later input overrides an earlier one.
 * @param {Entry} layer
 */
function weightsOf(layer) {
  const own = inputsOf(layer).flatMap((input) => listingOf(layer, input) ?? []);
  return new Map(own.flatMap(({ chosen, weight }) => chosen.map(({ input }) => [input, weight])));
}

/** @type {(input: string, weight: number) => string} */
const weighted = (input, weight) => (weight === 1 ? input : `${input}:${weight}`);

/**
 * The layer's inputs with this weight for one sprite. Zero takes it out, and spells out the rest of its folder or sheet.
 * @param {Entry} layer
 * @param {string} sprite
 * @param {number} weight
 */
function inputsWith(layer, sprite, weight) {
  const inputs = inputsOf(layer);
  const chosenBy = (/** @type {string} */ input) => listingOf(layer, input)?.chosen.map((one) => one.input) ?? [input];
  if (weight === 0) {
    return inputs.flatMap((input) => {
      const rest = chosenBy(input).filter((other) => other !== sprite);
      const isUntouched = rest.length === chosenBy(input).length;
      return isUntouched ? [input] : rest.map((other) => weighted(other, listingOf(layer, input)?.weight ?? 1));
    });
  }
  const last = inputs.findLastIndex((input) => chosenBy(input).includes(sprite));
  const isAlone = last >= 0 && chosenBy(inputs[last] ?? "").length === 1;
  return isAlone ? inputs.with(last, weighted(sprite, weight)) : [...inputs, weighted(sprite, weight)];
}

/**
 * @param {Entry} place
 * @param {Swatch} swatch
 * @param {number} weight
 */
function weigh(place, swatch, weight) {
  const layer = successorOf(place) ?? place;
  // Known at once, so that the thumbnail answers the click before the run does.
  listings.set(cuttingOf(layer) + weighted(swatch.input, weight), { weight, chosen: [swatch], siblings: [] });
  commit(`Change the sprites of ${layer.name}`, () => {
    const now = latest(place);
    const inputs = inputsWith(now, swatch.input, weight);
    // A pin can name a sprite only while its layer has it, but any by its file.
    const isLeft = (/** @type {Entry} */ { table }) => table.layer === now.name && table.sprite === swatch.name;
    const pins = weight === 0 ? entries("pin").filter(isLeft) : [];
    const repointed = pins.map((pin) => set(pin, "sprite", swatch.input));
    return { edits: [set(now, "sprites", inputs.length > 0 ? inputs : null), ...repointed] };
  });
}

/**
 * @param {Entry} layer
 * @param {Swatch} swatch
 * @param {number} weight
 */
function tile(layer, swatch, weight) {
  const onclick = () => weigh(layer, swatch, weight > 0 ? 0 : 1);
  const looks = { title: swatch.input, ariaLabel: swatch.name, ariaPressed: `${weight > 0}` };
  const share = make("input", {
    type: "text",
    value: `${weight}`,
    ariaLabel: `Weight of ${swatch.name}`,
    title: "Weight",
  });
  share.onchange = () => weigh(layer, swatch, Number(share.value) >= 0 ? Number(share.value) : weight);
  return make(
    "div",
    { className: "tile" },
    make("button", { type: "button", onclick, ...looks }, thumbnail(swatch)),
    weight > 0 && share,
  );
}

/** @param {Entry} place */
export function spritePicker(place) {
  const layer = () => successorOf(place) ?? place;
  const grid = make("div", { className: "tiles", role: "group", ariaLabel: "Sprites" });
  const chooser = make("input", { type: "file", multiple: true, hidden: true, ariaLabel: "Art to add" });
  chooser.onchange = async () => {
    await takeArt([...(chooser.files ?? [])], layer());
    chooser.value = "";
  };
  /** @type {string[] | null} Those that it had at first come first, and stay there. */
  let first = null;
  const build = () => {
    const weights = weightsOf(layer());
    const swatches = [...(seen.get(cuttingOf(layer()))?.values() ?? [])];
    const isListed = weights.size > 0 || inputsOf(layer()).length === 0;
    first ??= swatches.length > 0 && isListed ? [...weights.keys()] : null;
    const isFirst = (/** @type {Swatch} */ swatch) => Number(first?.includes(swatch.input) ?? false);
    swatches.sort((a, b) => isFirst(b) - isFirst(a));
    return swatches.map((swatch) => tile(layer(), swatch, weights.get(swatch.input) ?? 0));
  };
  const hint = make("small", {}, "or drop files on the page");
  const adder = make(
    "p",
    { className: "adder" },
    button("Add art…", () => chooser.click()),
    hint,
    chooser,
  );
  return {
    element: make("div", { className: "picker" }, grid, adder),
    show: rebuilder(grid, () => [version, cuttingOf(layer()), inputsOf(layer())], build),
  };
}

/**
 * @param {File[]} files
 * @param {Entry | undefined} place The layer that they are for, unless it is to be a new one.
 */
async function takeArt(files, place) {
  const paths = await inTurn(async (revision) => {
    /** @type {string[]} */
    const paths = [];
    for (const file of files) {
      const query = new URLSearchParams({ name: file.name, revision: `${revision}` });
      paths.push(await (await request(`art?${query}`, { method: "POST", body: file })).json());
    }
    return paths;
  });
  // A sheet comes with its picture, which is no sprite.
  const sheets = paths?.filter((path) => SHEET.test(path)) ?? [];
  const inputs = sheets.length > 0 ? sheets : (paths ?? []);
  if (inputs.length === 0) {
    return;
  }
  if (!place) {
    await addLayer(inputs);
    return;
  }
  const isSaved = await commit(`Add art to ${place.name}`, () => {
    const layer = latest(place);
    return { edits: [set(layer, "sprites", [...new Set([...inputsOf(layer), ...inputs])])] };
  });
  if (isSaved) {
    toast(`Added ${inputs.join(", ")} to ${place.name}.`);
  }
}

/** Art goes to the selected layer, or to a new one if it is dropped on the list of layers. */
export function acceptDrops() {
  const layerFor = (/** @type {DragEvent} */ event) => {
    const isOnList = event.target instanceof Element && event.target.closest("#contents");
    return isOnList || selected().section !== "layer" ? undefined : selected();
  };
  const hasFiles = (/** @type {DragEvent} */ event) => event.dataTransfer?.types.includes("Files");
  addEventListener("dragover", (event) => {
    if (hasFiles(event)) {
      event.preventDefault();
      const layer = layerFor(event);
      document.body.dataset.drop = layer
        ? `Add to ${layer.name}, or drop on the list for a new layer`
        : "Make a new layer";
    }
  });
  addEventListener("dragleave", () => delete document.body.dataset.drop);
  addEventListener("drop", (event) => {
    delete document.body.dataset.drop;
    if (hasFiles(event)) {
      event.preventDefault();
      takeArt([...(event.dataTransfer?.files ?? [])], layerFor(event));
    }
  });
}
