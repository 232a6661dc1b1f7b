// Says what time a figure covers, and when it is old.

import {instant} from "./format.js";
import {h} from "./preact.module.js";
import {note} from "./widgets.js";

/** @import {Status} from "./types.js" */
/** @typedef {{read: string | null, all: boolean} | null} Stale */

/**
 * @param {Stale} stale
 * @param {string} timeZone
 */
export function oldFigures(stale, timeZone) {
  const whose = stale?.all ? "These figures" : "The other JVMs' figures";
  const age = stale?.read ? `old: last read at ${instant(stale.read, timeZone)}` : "unknown";
  return stale && h("span", {class: "age"}, `${whose} are ${age}.`);
}

/** @param {Status} status */
export function countsPeriod({counts_since, stale, timezone}) {
  const period = counts_since
    ? `Counts run from each running JVM's start, the first at ${instant(counts_since, timezone)}.`
    : "No JVM reports any counts.";
  return note(period, oldFigures(stale, timezone));
}
