// A labelled control, with its hint and its error beneath it.

import {h} from "./preact.module.js";

/**
 * @typedef {object} FieldOptions
 * @property {string} value
 * @property {(value: string) => void} set
 * @property {Record<string, string>} [choices] labels by value, which make it a list
 * @property {string} [hint]
 * @property {string} [error]
 * @property {object} [attributes] of the control
 */

const AS_TYPED = {autocomplete: "off", autocapitalize: "off", spellcheck: false};

/**
 * @param {string} label
 * @param {FieldOptions} options
 */
export function field(label, {value, set, choices, hint, error, attributes}) {
  const id = `field-${label.replaceAll(" ", "-")}`;
  const common = {
    id,
    value,
    onInput: onValue(set),
    "aria-invalid": Boolean(error),
    "aria-describedby": `${id}-error ${id}-hint`,
    ...attributes,
  };
  const options = Object.entries(choices ?? {}).map(([key, text]) =>
    h("option", {value: key}, text),
  );
  return h(
    "div",
    {class: "field"},
    h("label", {for: id}, label),
    choices ? h("select", common, options) : h("input", {...AS_TYPED, ...common}),
    error && h("p", {class: "error", id: `${id}-error`, role: "alert"}, error),
    hint && h("small", {id: `${id}-hint`}, hint),
  );
}

/**
 * A box that narrows a table as one types.
 * @param {string} placeholder
 * @param {string} value
 * @param {(value: string) => void} set
 */
export function filterBox(placeholder, value, set) {
  const box = {...AS_TYPED, type: "search", "aria-label": "Filter", placeholder};
  return h("input", {...box, value, onInput: onValue(set)});
}

/** @param {(value: string) => void} set */
function onValue(set) {
  return (/** @type {Event} */ event) => set(/** @type {HTMLInputElement} */ (event.target).value);
}
