// The small parts that every view is made of.

import {withQuery} from "./api.js";
import {instant, percent} from "./format.js";
import {h} from "./preact.module.js";

/** @import {Child} from "./types.js" */
/** @typedef {"" | "good" | "warn" | "bad" | "accent"} Tone */

/**
 * @param {string} title
 * @param {string} lead
 * @param {Child} action
 * @param {Child[]} children
 */
export function page(title, lead, action, ...children) {
  const words = h("div", {}, h("h1", {tabIndex: -1}, title), h("p", {class: "muted"}, lead));
  return h("div", {class: "stack"}, h("div", {class: "heading"}, words, action), ...children);
}

/**
 * @param {string} title
 * @param {Child} aside
 * @param {Child[]} children
 */
export function card(title, aside, ...children) {
  const heading = h("div", {class: "heading"}, h("h2", {}, title), aside);
  return h("section", {class: "card", "aria-label": title}, heading, ...children);
}

/**
 * @param {string} label
 * @param {string} kind its class
 * @param {() => void} onClick
 * @param {string} [subject] tells a screen reader which row's button this is
 */
export function button(label, kind, onClick, subject) {
  const named = subject && `${label} ${subject}`;
  return h("button", {type: "button", class: kind, "aria-label": named, onClick}, label);
}

/**
 * @param {string} text
 * @param {Tone} [tone]
 */
export function badge(text, tone = "") {
  return h("span", {class: `badge ${tone}`}, text);
}

/**
 * @param {number} share from 0 to 1
 * @param {Tone} tone
 */
export function bar(share, tone) {
  return h("span", {class: `bar ${tone}`, style: {"--share": percent(share)}});
}

/**
 * @param {Child} text
 * @param {Record<string, string>} filters
 */
export function blockedLink(text, filters) {
  return h("a", {href: withQuery("#blocked", filters)}, text);
}

/**
 * @param {string} time
 * @param {string} timeZone
 */
export function timestamp(time, timeZone) {
  return h("time", {datetime: time}, instant(time, timeZone));
}

/** @param {string} text */
export function code(text) {
  return h("code", {}, shortened(text));
}

/** @param {string} text a digest in it is drawn short, and is copied whole */
export function shortened(text) {
  return text
    .split(/(sha256:[\da-f]{64})/)
    .map((part, index) => (index % 2 ? h("span", {class: "digest", title: part}, part) : part));
}

/** @param {Child[]} children */
export function note(...children) {
  return h("small", {}, ...children);
}

/** @param {Child[]} children */
export function row(...children) {
  return h("div", {class: "row"}, ...children);
}

/** @param {Child[]} children */
export function columns(...children) {
  return h("div", {class: "columns"}, ...children);
}

/** @param {Child[]} children what stands in a card in place of its rows */
export function empty(...children) {
  return h("p", {class: "empty"}, ...children);
}
