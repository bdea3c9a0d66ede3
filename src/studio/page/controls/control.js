// The control that fits an option, by its schema and by what its flag takes. Lists and tables are
// made of the controls for their parts.

import { button, fill, iconButton, make } from "../dom.js";
import { isTable, listOf, tableOf, typed } from "../model/values.js";
import { checkbox, choice, colour, interval, number, swatch, text, written } from "./inputs.js";

/** Keys with no flag, or whose flag does not say so. */
const INTERVALS = ["levels"];
const COLOURS = ["tint", "background", "recolour"];
/** In turn, so that each new one shows. */
const NEW_COLOURS = ["#e9a23b", "#d9604c", "#5b9bd5", "#7fb069", "#b084cc"];

/** @param {string} name */
export function labelOf(name) {
  const words = name.replaceAll("-", " ");
  return name === "dpi" ? "DPI" : words.charAt(0).toUpperCase() + words.slice(1);
}

/**
 * @param {Subject} subject
 * @param {Sink} sink
 * @param {() => number} [actual] What a number comes to while it is not given.
 * @returns {Control}
 */
export function control(subject, sink, actual = () => Number.NaN) {
  const { name, takes, schema } = subject;
  const forms = schema.anyOf ?? [schema];
  const dictionary = forms.find((form) => typeof form.additionalProperties === "object");
  const types = [schema.type ?? []].flat();
  const isColour = takes.startsWith("COLOUR") || COLOURS.includes(name);
  if (dictionary) {
    return pairs({ ...subject, schema: /** @type {Schema} */ (dictionary.additionalProperties) }, sink);
  }
  if (forms[0] && forms.some((form) => form.type === "array")) {
    const item = { ...subject, schema: forms[0] };
    return forms[0].properties || isColour ? parts(item, sink, isColour) : chips(item, sink);
  }
  if (schema.properties) {
    return form(subject, sink);
  }
  if (schema.enum) {
    return choice(subject, sink);
  }
  if (types.includes("boolean") && types.length === 1) {
    return checkbox(subject, sink);
  }
  if (takes === "A[..B]" || INTERVALS.includes(name)) {
    return interval(subject, sink);
  }
  if (types[0] === "number" && (schema.pattern || types.length === 1)) {
    return number(subject, sink, actual);
  }
  if (isColour) {
    return colour(subject, sink);
  }
  const separator = { cell: "x", tiles: "x", seeds: "..", each: ".." }[name] ?? ",";
  const read = types.includes("number") && name !== "seed" ? typed : String;
  return text(subject, sink, { read, write: (value) => listOf(value).map(written).join(separator) });
}

/**
 * A label and its control. A button takes the value away.
 * @param {string} label
 * @param {Control} control
 * @param {(() => void) | null} clear
 */
export function row(label, control, clear) {
  const clearer = clear && iconButton("close", `Clear ${label.toLowerCase()}`, clear, { className: "icon clear" });
  const name = make("span", { className: "name", onclick: () => focusIn(control.element) }, label);
  return make("div", { className: control.isWide ? "row wide" : "row" }, name, control.element, clearer);
}

/** @param {HTMLElement} element */
function focusIn(element) {
  /** @type {HTMLElement} */ (element.querySelector("input[type=text]") ?? element).focus();
}

/**
 * Passes a part's values on as those of the whole.
 * @param {Sink} sink
 * @param {(part: Json) => Json | undefined} whole Undefined while the whole is not complete.
 * @returns {Sink}
 */
function within(sink, whole) {
  /** @type {(pass: (value: Json) => void) => (part: Json) => void} */
  const passing = (pass) => (part) => {
    const value = whole(part);
    if (value !== undefined) {
      pass(value);
    }
  };
  return { preview: passing(sink.preview), commit: passing(sink.commit) };
}

/**
 * A table with known keys. It is saved once it has all that it needs.
 * @param {Subject} subject
 * @param {Sink} sink
 * @returns {Control}
 */
function form(subject, sink) {
  const { properties = {}, required = [] } = subject.schema;
  /** @type {Table} */
  let table = {};
  let isUnfinished = false;
  const keys = Object.entries(properties).filter(([name]) => name !== "points");
  const fields = keys.map(([name, schema]) => {
    const own = within(sink, (value) => {
      table = Object.fromEntries(Object.entries({ ...table, [name]: value }).filter(([, item]) => item !== null));
      isUnfinished = Object.keys(table).length > 0 && required.some((key) => !(key in table));
      return isUnfinished ? undefined : Object.keys(table).length > 0 ? table : null;
    });
    const label = `${subject.label} ${name}`;
    return { name, control: control({ name, label, takes: "", default: "", schema }, own) };
  });
  const rows = fields.map((field) => row(labelOf(field.name), field.control, null));
  const use = required.length === 0 && button("Use with its defaults", () => sink.commit({}), { className: "quiet" });
  return {
    element: make("div", { className: "form" }, ...rows, use),
    isWide: true,
    show(value) {
      table = isUnfinished ? table : tableOf(value);
      for (const field of fields) {
        field.control.show(table[field.name] ?? null);
      }
      if (use) {
        use.hidden = value !== null;
      }
    },
  };
}

/**
 * @param {Json[]} items
 * @returns {Json}
 */
function listOrNone(items) {
  return items.length > 0 ? items : null;
}

/**
 * A list of tables or of colours, each with a control of its own.
 * @param {Subject} subject Its schema is an item's.
 * @param {Sink} sink
 * @param {boolean} isColour
 * @returns {Control}
 */
function parts(subject, sink, isColour) {
  /** @type {Json} */
  let value = null;
  /** @type {Control[]} */
  let controls = [];
  let blanks = 0;
  const element = make("div", { className: isColour ? "chips" : "parts" });
  /** @type {(index: number, item: Json) => Json} */
  const withItem = (index, item) => {
    const items = listOf(value).toSpliced(index, 1, ...(item === null ? [] : [item]));
    blanks = index < listOf(value).length ? blanks : 0;
    return isTable(value) && items.length === 1 ? (items[0] ?? null) : listOrNone(items);
  };
  const add = () => {
    blanks = 1;
    const { length } = listOf(value);
    return isColour ? sink.commit(withItem(length, NEW_COLOURS[length % NEW_COLOURS.length] ?? null)) : show(value);
  };
  /** @param {number} index */
  const part = (index) => {
    const own = within(sink, (item) => withItem(index, item));
    const label = `${subject.label}${index > 0 || isColour ? ` ${index + 1}` : ""}`;
    const made = isColour ? swatch(label, own) : form({ ...subject, label }, own);
    const remove = iconButton("close", `Remove ${label.toLowerCase()}`, () => own.commit(null));
    return { ...made, element: make("div", { className: isColour ? "chip" : "part" }, made.element, remove) };
  };
  /** @param {Json} now */
  const show = (now) => {
    value = now;
    const count = listOf(value).length + blanks;
    if (count !== controls.length || element.childElementCount === 0) {
      controls = Array.from({ length: count }, (_, index) => part(index));
      const isDrawn = "points" in (subject.schema.properties ?? {});
      const adder = !isDrawn && iconButton("plus", `Add ${subject.label.toLowerCase()}`, add);
      fill(element, ...controls.map((one) => one.element), adder);
    }
    for (const [index, one] of controls.entries()) {
      one.show(listOf(value)[index] ?? null);
    }
  };
  return { element, isWide: !isColour, show };
}

/**
 * A list of names.
 * @param {Subject} subject
 * @param {Sink} sink
 * @returns {Control}
 */
function chips(subject, sink) {
  /** @type {Json[]} */
  let items = [];
  const takesPoints = subject.name === "through";
  /** @param {string} entered */
  const read = (entered) =>
    takesPoints && /^-?[\d.]+\s*,\s*-?[\d.]+$/.test(entered) ? entered.split(",").map(Number) : entered;
  const adding = within(sink, (item) => {
    adder.element.value = "";
    adder.show(null);
    return item === null ? undefined : [...items, item];
  });
  const adder = text({ ...subject, default: "add…" }, adding, { read });
  const list = make("span");
  return {
    element: make("div", { className: "chips" }, list, adder.element),
    show(value) {
      if (JSON.stringify(items) === JSON.stringify(listOf(value))) {
        return;
      }
      items = listOf(value);
      const made = items.map((item, index) => {
        const remove = () => sink.commit(listOrNone(items.toSpliced(index, 1)));
        const name = written(item);
        return make(
          "span",
          { className: "chip", title: name },
          make("span", {}, name),
          iconButton("close", `Remove ${name}`, remove),
        );
      });
      fill(list, ...made);
    },
  };
}

/**
 * A table whose keys are the user's.
 * @param {Subject} subject Its schema is a value's.
 * @param {Sink} sink
 * @returns {Control}
 */
function pairs(subject, sink) {
  /** @type {Table} */
  let table = {};
  /** @type {{key: string, control: Control}[]} */
  let fields = [];
  /** @type {string | null} A key that has no value yet. */
  let pending = null;
  /** @param {string} key */
  const field = (key) => {
    const own = within(sink, (value) => {
      const entries = Object.entries({ ...table, [key]: value }).filter(([, item]) => item !== null);
      pending = null;
      return entries.length > 0 ? Object.fromEntries(entries) : null;
    });
    const name = subject.name === "resize" ? "scale" : subject.name;
    const made = control({ ...subject, name, label: `${subject.label} ${key}`, takes: "", default: "" }, own);
    return { key, control: made, element: row(key, made, () => own.commit(null)) };
  };
  const list = make("div");
  /** @param {Json} value */
  const show = (value) => {
    // Flags spell a pair as `a=b`, and a scene may too.
    const spelt = listOf(isTable(value) ? null : value).map((pair) => String(pair).split(/=(.*)/s, 2));
    table = isTable(value) ? value : Object.fromEntries(spelt);
    const keys = [...new Set([...Object.keys(table), ...(pending === null ? [] : [pending])])];
    if (String(keys) !== String(fields.map((one) => one.key))) {
      const made = keys.map(field);
      fields = made;
      fill(list, ...made.map((one) => one.element));
    }
    for (const { key, control } of fields) {
      control.show(table[key] ?? null);
    }
  };
  /** @param {Json} key */
  const addKey = (key) => {
    pending = key === null ? null : String(key);
    adder.element.value = "";
    adder.show(null);
    show(table);
    focusIn(fields.at(-1)?.control.element ?? list);
  };
  const adder = text({ ...subject, default: "add…" }, { preview() {}, commit: addKey });
  return { element: make("div", { className: "form" }, list, adder.element), isWide: true, show };
}
