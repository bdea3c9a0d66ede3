// What is wrong or worth knowing about the run, over the foot of the picture.

import { button, byId, counted, make, rebuilder } from "../dom.js";
import { select } from "../model/actions.js";
import { choose, latest, layerNamed, sceneEntry } from "../model/scene.js";
import { state, subscribe } from "../model/state.js";
import { commit } from "../model/sync.js";

const MOST_LISTED = 5;

let showsWarnings = false;

/** Names are quoted for a terminal. */
const plain = (/** @type {string} */ message) => message.replace(/`([^`]*)`/g, "“$1”");

/**
 * @param {string} kind
 * @param {import("../dom.js").Child[]} children
 */
function notice(kind, ...children) {
  return make("div", { className: `notice ${kind}`, role: kind === "error" ? "alert" : null }, ...children);
}

/** @param {string} message A reason, and perhaps the line that it is about. */
function error(message) {
  const [reason = "", ...place] = message.split(/\n(?= *--> )/);
  const hasPicture = state.status.run !== null;
  return notice(
    "error",
    make("p", {}, make("b", {}, plain(reason)), hasPicture && " The picture is the last good one."),
    place.length > 0 && make("pre", {}, place.join("\n")),
  );
}

/** @param {LayerReport} report */
function whyShort({ placed, coverage, sprites, kept }) {
  const short = sprites.filter((sprite) => sprite.placed < sprite.requested);
  const names = short.slice(0, MOST_LISTED).map((one) => `${one.name} (${one.placed} of ${one.requested})`);
  const room =
    placed === 0
      ? "There is no spot where one keeps all of its rules."
      : `They cover ${Math.round(100 * coverage)}% of their space, and no gap that is left holds another.`;
  const remedy = `Smaller sprites or gaps would fit more${kept ? ", as may placing the layer anew" : ""}.`;
  return [room, sprites.length > 1 && names.length > 0 ? `Short: ${names.join(", ")}.` : "", remedy].join(" ");
}

/** @param {LayerReport} report */
function shortfall(report) {
  const { name, placed, requested, required, suggested_count: count } = report;
  const layer = layerNamed(name);
  const offer =
    layer && count ? () => commit("Change count", () => ({ edits: choose(latest(layer), "count", count) })) : null;
  const title = make("b", {}, `${name}: ${counted(placed)} of ${counted(Math.max(requested, required))} fit. `);
  const actions = offer
    ? button(`Use ${counted(count ?? 0)}`, offer, { className: "primary", title: "A count that fits" })
    : layer && button("Show layer", () => select("layer", layer.position));
  return notice("short", make("p", {}, title, whyShort(report)), actions);
}

/** @param {string[]} messages */
function warnings(messages) {
  const summary = make("summary", {}, messages.length === 1 ? "1 warning" : `${messages.length} warnings`);
  const details = make(
    "details",
    { open: showsWarnings },
    summary,
    ...messages.map((one) => make("p", {}, plain(one))),
  );
  details.ontoggle = () => {
    showsWarnings = details.open;
  };
  return notice("warnings", details);
}

/** @param {Run} run */
function aboutRun({ report, isSeedRandom, isOneOfMany, seed }) {
  const keepSeed = () => commit("Change seed", () => ({ edits: choose(sceneEntry(), "seed", seed) }));
  const short = report.layers.filter((layer) => layer.placed < layer.required);
  const faults = report.faults.slice(0, MOST_LISTED).map((fault) => make("p", {}, plain(fault.message)));
  // That a count may not fit is no news once it has.
  const isMet = (/** @type {string} */ warning) =>
    report.layers.some(
      ({ name, placed, requested }) => placed >= requested && warning.startsWith(`layer \`${name}\` asks for`),
    );
  const unanswered = report.warnings.filter((warning) => !isMet(warning));
  const moreFaults = report.faults.length - faults.length;
  return [
    ...short.slice(0, MOST_LISTED).map(shortfall),
    faults.length > 0 && notice("fault", make("div", {}, ...faults, moreFaults > 0 && `and ${moreFaults} more`)),
    isSeedRandom &&
      notice("", make("p", {}, "The seed is random, so each run differs."), button("Keep this one", keepSeed)),
    isOneOfMany && notice("", make("p", {}, "This is the first of several maps or seeds. Export writes them all.")),
    unanswered.length > 0 && warnings(unanswered),
  ];
}

function build() {
  const { error: message, run, progress } = state.status;
  if (!state.isConnected) {
    return [
      notice(
        "error",
        make(
          "p",
          {},
          make("b", {}, "The studio has stopped. "),
          "All finished edits are saved. Start it again for a new address.",
        ),
      ),
    ];
  }
  return [
    progress && notice("", make("p", {}, `Placing ${progress[0]}`), make("progress", { value: progress[1] })),
    ...(message ? [error(message)] : run ? aboutRun(run) : []),
  ];
}

export function startNotices() {
  const dependencies = () => [state.status.error, state.status.shown, state.status.progress, state.isConnected];
  subscribe(rebuilder(byId("notices"), dependencies, build));
}
