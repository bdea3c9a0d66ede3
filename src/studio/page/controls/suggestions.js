// What a text field offers, from the names that the scene has.

import { fill, make } from "../dom.js";
import { entries, names } from "../model/scene.js";

const SHORT_FIELDS = ["noise:400", "radial", "invert:radial", "linear:0", "linear:90"];
/** Keys of a scene that take a name and have no flag to say so. */
const NAMING = ["to", "ignore", "gap-to", "through", "blocked-by", "region"];
const LAYERED = ["under", "layer", "layers"];

const list = document.body.appendChild(make("datalist", { id: "suggestions" }));

/**
 * @param {Subject} subject
 * @returns {string[]}
 */
function candidates({ name, takes, schema }) {
  const namesOf = (/** @type {Section} */ section) => entries(section).map((entry) => entry.name);
  const others = names().filter((name) => !namesOf("field").includes(name));
  const regions = others.filter((name) => !namesOf("layer").includes(name));
  if (takes === "FIELD" || name === "times") {
    return [...namesOf("field"), ...SHORT_FIELDS, ...others.map((name) => `distance:${name}:200`)];
  }
  if (takes === "REGION" || takes === "TARGET") {
    return [...regions, ...namesOf("field").map((name) => (takes === "REGION" ? `field:${name}` : name))];
  }
  if (takes === "LAYER" || LAYERED.includes(name)) {
    return namesOf("layer");
  }
  if (takes === "NAME" || NAMING.includes(name)) {
    return others;
  }
  return (schema.enum ?? takes.split("|")).map(String).filter((word) => /^[a-z-]+$/.test(word));
}

/**
 * @param {HTMLInputElement} input
 * @param {Subject} subject
 */
export function suggest(input, subject) {
  input.autocomplete = "off";
  input.onfocus = () => {
    const offered = new Set(candidates(subject));
    fill(list, ...[...offered].map((value) => make("option", { value })));
    if (offered.size > 0) {
      input.setAttribute("list", list.id);
    }
  };
}
