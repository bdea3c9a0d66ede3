// The keys that work anywhere on the page.

import { byId, saveTyping } from "./dom.js";
import { exportOutputs } from "./model/actions.js";
import { state, update } from "./model/state.js";
import { go, releaseKey } from "./model/sync.js";
import { TOOLS } from "./panels/bars.js";
import { canvas, fit, zoomStep, zoomTo } from "./stage/camera.js";
import { isDragging, stageKey } from "./stage/stage.js";
import { toast } from "./toast.js";

/** @type {Record<string, () => void>} */
const PLAIN = {
  ...Object.fromEntries(TOOLS.map(({ key, name }) => [key, () => update({ tool: name })])),
  0: fit,
  1: () => zoomTo(1),
  "+": () => zoomStep(1),
  "=": () => zoomStep(1),
  "-": () => zoomStep(-1),
  s: () => update({ showsVariations: !state.showsVariations }),
  "/": () => byId("finder")?.focus(),
  escape: () => update({ tool: "select" }),
};

/** @type {Record<string, (event: KeyboardEvent) => void>} With Ctrl, or Command. */
const COMMANDS = {
  z: (event) => go(event.shiftKey ? "redo" : "undo"),
  y: () => go("redo"),
  e: exportOutputs,
  s: () => toast("Every edit is saved as you make it."),
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const target = /** @type {HTMLElement} */ (event.target);
  const key = event.key.toLowerCase();
  const isField = target.matches("input[type=text], input[type=search], select");
  if (target.closest("dialog")) {
    return;
  }
  if (!event.repeat) {
    releaseKey();
  }
  // A drag must end on the table that it began on. A held Enter would press a button again and again.
  if ((isDragging() && key !== "escape") || (event.repeat && key === "enter")) {
    event.preventDefault();
    return;
  }
  if (event.ctrlKey || event.metaKey) {
    // Text that is being typed has an undo of its own.
    const command = target.dataset.typing && "zy".includes(key) ? null : COMMANDS[key];
    if (command) {
      event.preventDefault();
      saveTyping();
      command(event);
    }
    return;
  }
  if (isField || event.altKey) {
    return;
  }
  // A focused button or slider needs Space, Enter and the arrows itself.
  const isForControl = target !== canvas && target !== document.body && /^(Arrow| |Enter)/.test(event.key);
  if (!isForControl && stageKey(event)) {
    event.preventDefault();
  } else if (Object.hasOwn(PLAIN, key)) {
    event.preventDefault();
    PLAIN[key]?.();
  }
}

export function listenToKeys() {
  addEventListener("keydown", onKey);
  for (const name of ["keyup", "pointerdown", "blur"]) {
    addEventListener(name, releaseKey, true);
  }
  addEventListener("input", ({ target }) => {
    if (target instanceof HTMLInputElement && target.type === "text") {
      target.dataset.typing = "true";
    }
  });
  for (const name of ["change", "focusout"]) {
    addEventListener(name, ({ target }) => target instanceof HTMLElement && delete target.dataset.typing, true);
  }
  // After a click on a tool, Space is for panning and not for that button again.
  for (const id of ["tools", "footer"]) {
    byId(id).addEventListener("click", (event) => event.detail > 0 && canvas.focus());
  }
}
