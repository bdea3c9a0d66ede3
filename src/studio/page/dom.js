// Building elements. Strings become text nodes, never markup, so names stay text.

/** Strokes on a 20 by 20 grid. */
const ICONS = {
  select: "M5 3l10 7-4.5 1L13 16l-2 1-2.5-5L5 15z",
  pan: "M10 2v16M2 10h16M8 4l2-2 2 2M8 16l2 2 2-2M4 8l-2 2 2 2M16 8l2 2-2 2",
  rect: "M3.5 4.5h13v11h-13z",
  circle: "M10 3.5a6.5 6.5 0 100 13 6.5 6.5 0 000-13z",
  polygon: "M9 3l8 4-2 9-10 1-2-9z",
  path: "M3 16c7 1 2-11 14-12",
  paint: "M17 3l-8 7 2 2zM8 11c-4 0-2 4-5 5 4 2 8-1 7-3z",
  erase: "M8 17l-5-5 8-8 6 6-7 7h7M7 8l6 6",
  undo: "M7 4L3 8l4 4M3 8h9a4 4 0 010 8H9",
  redo: "M13 4l4 4-4 4M17 8H8a4 4 0 000 8h3",
  shown: "M2 10c4-7 12-7 16 0-4 7-12 7-16 0zM10 8a2 2 0 100 4 2 2 0 000-4z",
  hidden: "M2 9c4 6 12 6 16 0M5 12l-2 3M10 14v3M15 12l2 3",
  plus: "M10 4v12M4 10h12",
  minus: "M4 10h12",
  close: "M6 6l8 8M14 6l-8 8",
  up: "M10 16V4M5 9l5-5 5 5",
  down: "M10 4v12M5 11l5 5 5-5",
  trash: "M4 6h12M8 6V3h4v3M5.5 6l1 11h7l1-11",
  dice: "M4 4h12v12H4zM7.5 7.5h.01M12.5 12.5h.01M10 10h.01",
};

/** @typedef {keyof typeof ICONS} IconName */
/** @typedef {Node | string | null | false | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]>} [properties]
 * @param {Child[]} children
 * @returns {HTMLElementTagNameMap[Tag]}
 */
export function make(tag, properties = {}, ...children) {
  const element = Object.assign(document.createElement(tag), properties);
  fill(element, ...children);
  return element;
}

/**
 * @param {Element} element
 * @param {Child[]} children
 */
export function fill(element, ...children) {
  const present = children.flatMap((child) => (child ? [child] : []));
  if (present.length > 0 || element.childElementCount > 0) {
    element.replaceChildren(...present);
  }
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/** @param {IconName} name */
export function icon(name) {
  const space = "http://www.w3.org/2000/svg";
  const svg = document.createElementNS(space, "svg");
  svg.setAttribute("viewBox", "0 0 20 20");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(space, "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/**
 * @param {string} label
 * @param {() => void} onclick
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function button(label, onclick, properties = {}) {
  return make("button", { type: "button", onclick, ...properties }, label);
}

/**
 * @param {IconName} name
 * @param {string} label
 * @param {() => void} act
 * @param {Partial<HTMLButtonElement>} [properties]
 */
export function iconButton(name, label, act, properties = {}) {
  const own = { type: /** @type {const} */ ("button"), className: "icon", title: label, ariaLabel: label };
  const onclick = () => {
    if (name === "trash" || name === "close") {
      ignoreSecondClick();
    }
    act();
  };
  return make("button", { ...own, onclick, ...properties }, icon(name));
}

/** What a click removes gives way to something else, which the rest of a double click would hit. */
function ignoreSecondClick() {
  const ignore = (/** @type {MouseEvent} */ event) => event.detail > 1 && event.stopPropagation();
  addEventListener("click", ignore, { capture: true, once: true });
}

/**
 * Gives a function that rebuilds the element only when what it depends on has changed. The focus
 * returns to the control that had it. It waits while it is pressed or typed in, since a button that is replaced
 * gets no click, and a field loses its text.
 * @param {HTMLElement} element
 * @param {() => unknown} dependencies
 * @param {() => Child[]} build
 */
export function rebuilder(element, dependencies, build) {
  let known = "";
  let isPressed = false;
  const controls = () => /** @type {HTMLElement[]} */ ([...element.querySelectorAll("button, input, summary")]);
  const rebuild = () => {
    const now = JSON.stringify(dependencies());
    if (now === known || isPressed || element.querySelector("[data-typing]")) {
      return;
    }
    known = now;
    const focused = controls().indexOf(/** @type {HTMLElement} */ (document.activeElement));
    fill(element, ...build());
    const successor = controls()[focused];
    successor?.focus();
    if (successor instanceof HTMLInputElement) {
      successor.select();
    }
  };
  element.addEventListener("focusout", () => setTimeout(rebuild));
  element.addEventListener("pointerdown", async ({ button }) => {
    if (button === 0) {
      isPressed = true;
      await pointerRelease();
      isPressed = false;
      rebuild();
    }
  });
  return rebuild;
}

/** Returns once the press has ended, and its click has been sent. */
async function pointerRelease() {
  const listening = new AbortController();
  await new Promise((resolve) => {
    for (const name of ["pointerup", "pointercancel"]) {
      addEventListener(name, () => setTimeout(resolve), { signal: listening.signal });
    }
  });
  listening.abort();
}

/** A field saves as it loses the focus. */
export function saveTyping() {
  const field = document.activeElement;
  if (field instanceof HTMLInputElement && field.dataset.typing) {
    field.blur();
  }
}

/** @param {number} count */
export function counted(count) {
  return count.toLocaleString("en");
}
