// Short messages about what an action did.

import { byId, make } from "./dom.js";

const MILLISECONDS_FOR_LETTER = 70;
const LEAST_MILLISECONDS = 3000;

/**
 * @param {string} message
 * @param {boolean} [isTrouble]
 */
export function toast(message, isTrouble = false) {
  const element = make("p", { className: isTrouble ? "trouble" : "", onclick: () => element.remove() }, message);
  byId("toasts").replaceChildren(element);
  setTimeout(() => element.remove(), LEAST_MILLISECONDS + message.length * MILLISECONDS_FOR_LETTER);
}

export function clearToasts() {
  byId("toasts").replaceChildren();
}

/** @param {unknown} error */
export function complain(error) {
  toast(error instanceof Error ? error.message : String(error), true);
}
