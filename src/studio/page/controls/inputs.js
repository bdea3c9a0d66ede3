// The controls for one value.

import { make } from "../dom.js";
import { inUnitsOf, isSame, listOf, numberOf, typed } from "../model/values.js";
import { suggest } from "./suggestions.js";

/** @type {Record<string, [least: number, most: number, step: number]>} Where a slider starts out. It grows to hold any value. */
const RANGES = {
  count: [0, 100, 1],
  size: [1, 200, 1],
  scale: [0.05, 3, 0.01],
  rotate: [0, 360, 1],
  rotation: [0, 360, 1],
  angle: [0, 360, 1],
  "rotate-step": [0, 180, 1],
  "max-slope": [0, 90, 1],
  "alpha-threshold": [1, 255, 1],
  "scale-step": [0.25, 2, 0.25],
  footprint: [0.01, 1, 0.01],
  effort: [0, 10, 0.5],
  zoom: [0.1, 4, 0.1],
  dpi: [72, 600, 1],
  z: [-5, 5, 1],
  octaves: [1, 6, 1],
  clusters: [1, 50, 1],
  rows: [1, 40, 1],
  columns: [1, 40, 1],
  each: [1, 20, 1],
  patches: [10, 1000, 10],
  spacing: [1, 200, 1],
  share: [0, 1, 0.01],
  levels: [0, 1, 0.01],
  width: [1, 100, 1],
  height: [1, 100, 1],
  radius: [1, 100, 1],
  over: [1, 500, 1],
  "cluster-radius": [1, 500, 1],
};
/** @type {Record<string, [number, number, number]>} By what the flag takes. */
const USUAL_RANGES = { F: [0, 1, 0.01], DEG: [0, 180, 1] };
/** A slider reaches this many times as far when a value fills it. */
const GROWTH = 4;

/**
 * A line of text, which is not disturbed while it is typed in.
 * @param {Subject} subject
 * @param {Sink} sink
 * @param {{read?: (text: string) => Json, write?: (value: Json) => string}} [format]
 * @returns {Control & {element: HTMLInputElement}}
 */
export function text(subject, sink, { read = (text) => text, write = written } = {}) {
  let shown = "";
  const element = make("input", { type: "text", ariaLabel: subject.label, spellcheck: false });
  element.placeholder = subject.default.length < 16 ? subject.default : "auto";
  element.onchange = () => {
    const entered = element.value.trim();
    shown = element.value;
    sink.commit(entered === "" ? null : read(entered));
  };
  element.onkeydown = (event) => {
    if (event.key === "Escape") {
      element.value = shown;
      element.blur();
    }
  };
  suggest(element, subject);
  return {
    element,
    show(value) {
      const isBeingTyped = document.activeElement === element && element.value !== shown;
      shown = value === null ? "" : write(value);
      if (!isBeingTyped && element.value !== shown) {
        element.value = shown;
      }
    },
  };
}

/** @param {Json} value */
export function written(value) {
  return Array.isArray(value) ? value.join(", ") : typeof value === "object" ? JSON.stringify(value) : String(value);
}

/**
 * @param {Subject} subject
 * @param {string} label
 */
function slider(subject, label) {
  const [least, most, step] = RANGES[subject.name] ?? USUAL_RANGES[subject.takes] ?? [0, 100, 1];
  const element = make("input", { type: "range", ariaLabel: label, min: `${least}`, max: `${most}`, step: `${step}` });
  const isBounded =
    most === 1 || ["rotate", "rotation", "angle", "max-slope", "alpha-threshold"].includes(subject.name);
  return {
    element,
    /** @param {number} value */
    show(value) {
      while (Number.isFinite(value) && value + (isBounded ? 0 : step) > Number(element.max)) {
        element.max = `${Number(element.max) * GROWTH}`;
      }
      if (value < Number(element.min)) {
        element.min = `${value < 0 ? -Number(element.max) : 0}`;
      }
      element.value = `${Number.isFinite(value) ? value : least}`;
    },
  };
}

/**
 * Sliders beside a field that takes the same value as text.
 * @param {HTMLInputElement[]} sliders
 * @param {Control & {element: HTMLInputElement}} field
 * @param {{read: () => Json, show: (value: Json) => void}} thumbs
 * @param {Sink} sink
 * @returns {Control}
 */
function sliding(sliders, field, thumbs, sink) {
  let isDragged = false;
  let isKeyDown = false;
  const finish = () => {
    if (isDragged) {
      isDragged = false;
      sink.commit(thumbs.read());
    }
  };
  const releaseKey = () => {
    isKeyDown = false;
    finish();
  };
  for (const element of sliders) {
    element.oninput = () => {
      isDragged = true;
      field.show(thumbs.read());
      sink.preview(thumbs.read());
    };
    // Each repeat of a held key is a change, but together they are one edit.
    element.onchange = () => isKeyDown || finish();
    element.onkeydown = () => {
      isKeyDown = true;
    };
    element.onkeyup = releaseKey;
    element.onblur = releaseKey;
    // A thumb that is let go where it started sends no change.
    element.onpointerup = () => setTimeout(releaseKey);
  }
  const track = make("div", { className: "track" }, ...sliders);
  return {
    element: make("div", { className: "sliding" }, track, field.element),
    show(value) {
      if (!isDragged) {
        field.show(value);
        thumbs.show(value);
      }
    },
  };
}

/**
 * @param {Subject} subject
 * @param {Sink} sink
 * @param {() => number} actual What it comes to while it is not given, if that is known.
 */
export function number(subject, sink, actual) {
  const thumb = slider(subject, subject.label);
  const field = text(subject, sink, { read: typed });
  const placeholder = field.element.placeholder;
  /** @type {Json} */
  let shown = null;
  /** @param {Json} value */
  const show = (value) => {
    shown = value;
    const usual = Number.isFinite(actual()) ? actual() : Number.parseFloat(subject.default);
    field.element.placeholder = Number.isFinite(actual()) ? `${actual()}` : placeholder;
    thumb.show(value === null ? usual : numberOf(value));
  };
  return sliding([thumb.element], field, { read: () => inUnitsOf(shown, thumb.element.valueAsNumber), show }, sink);
}

/**
 * One number, or a range of them.
 * @param {Subject} subject
 * @param {Sink} sink
 */
export function interval(subject, sink) {
  const thumbs = ["from", "to"].map((end) => slider(subject, `${subject.label} ${end}`));
  /** @type {(ends: Json[]) => Json} */
  const joined = (ends) => (isSame(ends[0], ends.at(-1)) && subject.name !== "levels" ? (ends[0] ?? null) : ends);
  const field = text(subject, sink, {
    read: (entered) => joined(entered.split("..").map((end) => typed(end.trim()))),
    write: (value) => listOf(value).join(".."),
  });
  const read = () => {
    const ends = thumbs.map((thumb) => thumb.element.valueAsNumber);
    // Levels that fall invert their field.
    return joined(subject.name === "levels" ? ends : ends.toSorted((a, b) => a - b));
  };
  /** @param {Json} value */
  const show = (value) => {
    const usual = subject.name === "levels" ? [0, 1] : Number.parseFloat(subject.default);
    const ends = (typeof value === "string" ? value.split("..") : listOf(value ?? usual)).map(numberOf);
    for (const [index, thumb] of thumbs.entries()) {
      // Each is shown both ends first, so that they share one scale.
      for (const end of [...ends, ends[index] ?? ends[0] ?? 0]) {
        thumb.show(end);
      }
    }
  };
  return sliding(
    thumbs.map((thumb) => thumb.element),
    field,
    { read, show },
    sink,
  );
}

/**
 * @param {Subject} subject
 * @param {Sink} sink
 * @returns {Control}
 */
export function checkbox(subject, sink) {
  const element = make("input", { type: "checkbox", ariaLabel: subject.label });
  element.onchange = () => sink.commit(element.checked || null);
  return {
    element,
    show(value) {
      element.checked = ["true", "yes", "on", "1"].includes(String(value).toLowerCase());
    },
  };
}

/**
 * @param {Subject} subject
 * @param {Sink} sink
 * @returns {Control}
 */
export function choice(subject, sink) {
  const words = (subject.schema.enum ?? []).filter((word) => typeof word === "string");
  const usual = words.includes(subject.default) ? subject.default : "";
  const options = (usual ? words : ["", ...words]).map((word) => make("option", { value: word }, word || "—"));
  const element = make("select", { ariaLabel: subject.label }, ...options);
  element.onchange = () => sink.commit(element.value || null);
  return {
    element,
    show(value) {
      const word =
        value === true
          ? "both"
          : String(value ?? usual)
              .toLowerCase()
              .replaceAll("_", "-");
      element.value = words.includes(word) ? word : "";
    },
  };
}

const paintbox = /** @type {OffscreenCanvasRenderingContext2D} */ (new OffscreenCanvas(1, 1).getContext("2d"));

/**
 * @param {string} label
 * @param {Sink} sink
 * @returns {Control}
 */
export function swatch(label, sink) {
  const element = make("input", { type: "color", ariaLabel: label, title: label });
  element.oninput = () => sink.preview(element.value);
  element.onchange = () => sink.commit(element.value);
  return {
    element,
    show(value) {
      // A canvas reads any CSS colour, and gives it in the one form that this input takes.
      paintbox.fillStyle = "#ffffff";
      paintbox.fillStyle = String(value);
      element.value = paintbox.fillStyle.startsWith("#") ? paintbox.fillStyle : "#ffffff";
    },
  };
}

/**
 * @param {Subject} subject
 * @param {Sink} sink
 * @returns {Control}
 */
export function colour(subject, sink) {
  const parts = [swatch(`Pick ${subject.label.toLowerCase()}`, sink), text(subject, sink)];
  return {
    element: make("div", { className: "colour" }, ...parts.map((part) => part.element)),
    show(value) {
      for (const part of parts) {
        part.show(value);
      }
    },
  };
}
