// Reading a scene's values, which may be written in several ways.

/** Canvas pixels in each unit. */
const UNITS = { in: 300, cm: 300 / 2.54, mm: 30 / 2.54, pt: 300 / 72, px: 1, "%": 0.01 };

/**
 * NaN unless it is a number, a percentage or a length.
 * @param {Json | undefined} value
 */
export function numberOf(value) {
  const text = String(value).trim().toLowerCase();
  const [unit, factor] = unitOf(text);
  return text === "" ? Number.NaN : Number(text.slice(0, text.length - unit.length)) * factor;
}

/**
 * @param {string} text
 * @returns {[unit: string, factor: number]}
 */
function unitOf(text) {
  return Object.entries(UNITS).find(([unit]) => text.trim().toLowerCase().endsWith(unit)) ?? ["", 1];
}

/**
 * The value, with each number in the unit that the former one had in its place.
 * @param {Json | undefined} former
 * @param {Json} value
 * @returns {Json}
 */
export function inUnitsOf(former, value) {
  if (Array.isArray(value)) {
    return value.map((item, index) => inUnitsOf(listOf(former)[index], item));
  }
  if (isTable(value)) {
    return Object.fromEntries(Object.entries(value).map(([key, item]) => [key, inUnitsOf(tableOf(former)[key], item)]));
  }
  if (typeof value !== "number" || typeof former !== "string") {
    return value;
  }
  if (rounded(numberOf(former), 3) === value) {
    return former;
  }
  const [unit, factor] = unitOf(former);
  // Enough to tell one pixel from the next.
  const decimals = Math.max(0, Math.ceil(Math.log10(factor)));
  return factor === 1 ? value : `${rounded(value / factor, decimals)}${unit}`;
}

/**
 * One value stands for a list.
 * @param {Json | undefined} value
 */
export function listOf(value) {
  if (value === undefined || value === null) {
    return [];
  }
  return Array.isArray(value) ? value : [value];
}

/**
 * @param {Json | undefined} value
 * @returns {value is Table}
 */
export function isTable(value) {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** @param {Json | undefined} value */
export function tableOf(value) {
  return isTable(value) ? value : {};
}

/**
 * What was typed, as a number if that is all it is.
 * @param {string} text
 */
export function typed(text) {
  return /^-?(\d+\.?\d*|\.\d+)$/.test(text) ? Number(text) : text;
}

/**
 * @param {number} value
 * @param {number} [decimals]
 */
export function rounded(value, decimals = 0) {
  return Number(value.toFixed(decimals));
}

/**
 * @param {unknown} a
 * @param {unknown} b
 */
export function isSame(a, b) {
  return JSON.stringify(a ?? null) === JSON.stringify(b ?? null);
}
