// Overload: whether the app keeps up, what is held back, and what happened before.

import {known, useAnswer} from "./answer.js";
import {count, counted, duration, list} from "./format.js";
import {callers, endpoints, incidents} from "./incidents.js";
import {oldFigures} from "./period.js";
import {h} from "./preact.module.js";
import {edit} from "./rule-dialog.js";
import {table} from "./table.js";
import {badge, button, card, code, columns, note, page, row} from "./widgets.js";

/** @import {Answer} from "./answer.js" */
/** @import {Heavy, Incident, Strained} from "./incidents.js" */
/** @import {Stale} from "./period.js" */
/** @import {Status, ViewProps} from "./types.js" */
/**
 * @typedef {{mode: string | null, active: boolean | null, limit: number | null,
 *   in_flight: number | null, turned_away: number | null}} Figures
 * @typedef {Figures & {id: string, presence: string, first_release: boolean, age_seconds: number,
 *   file_mode: string | null, dynamic_mode: string | null, enabled: boolean | null}} OverloadNode
 * @typedef {Figures & {strained: Strained[], heaviest: Heavy[], incidents: Incident[],
 *   nodes: OverloadNode[], stale: Stale}} FleetOverload
 */

const MODES = {enforce: "Enforce", shadow: "Shadow", off: "Switch off"};
const MOST_NAMED = 3;

/** @param {ViewProps} props */
export function Overload({status}) {
  /** @type {Answer<FleetOverload>} */
  const answer = useAnswer("overload");
  return page(
    "Overload",
    "Whether the app keeps up with its work, and who weighs on it when it does not.",
    null,
    known(answer, (fleet) =>
      h(
        "div",
        {class: "stack"},
        h("div", {id: "overload"}, state(fleet), oldFigures(fleet.stale, status.timezone)),
        fleet.active && now(fleet, status),
        mode(fleet, status),
        incidents(fleet.incidents, status),
        card("Nodes", note("Each JVM protects itself"), nodes(fleet.nodes)),
      ),
    ),
  );
}

/**
 * What the Overview says while an incident lasts.
 * @param {Answer<FleetOverload>} answer
 */
export function overloadNotice({value: fleet, error}) {
  const link = h("a", {href: "#overload"}, "See what is strained, and by whom");
  return !error && fleet?.active && state(fleet, h("p", {}, link));
}

/**
 * @param {FleetOverload} fleet
 * @param {import("./types.js").Child} [more]
 */
function state(fleet, more) {
  const [tone, title] = firstLine(fleet.nodes);
  const unknown = fleet.nodes.filter((node) => node.mode === null);
  const off = fleet.nodes.filter((node) => node.mode === "off");
  const figures = [
    fleet.in_flight !== null && `${counted(fleet.in_flight, "request")} in flight.`,
    fleet.limit !== null && `The strained endpoints may have ${count(fleet.limit)} at once.`,
    unknown.length > 0 && `Nothing is known of ${named(unknown)}.`,
    off.length > 0 && off.length < fleet.nodes.length && `Protection is off in ${named(off)}.`,
  ];
  return h(
    "div",
    {class: `banner state ${tone}`, role: "status"},
    h("strong", {}, title),
    h("p", {}, figures.filter(Boolean).join(" ")),
    more,
  );
}

/**
 * @param {OverloadNode[]} all
 * @returns {[string, string]} the tone, and what is happening to calls
 */
function firstLine(all) {
  const where = (/** @type {OverloadNode[]} */ some) =>
    some.length === all.length ? "" : ` in ${named(some)}`;
  const watching = all.filter((node) => node.mode === "enforce" || node.mode === "shadow");
  const overloaded = watching.filter((node) => node.active);
  const enforcing = overloaded.filter((node) => node.mode === "enforce");
  if (enforcing.length) {
    const effect = enforcing.some((node) => node.limit !== null)
      ? "Weir is holding calls back, the heaviest callers' first"
      : "no call is held back at this moment";
    return ["bad", `The app is overloaded${where(overloaded)}: ${effect}`];
  }
  if (overloaded.length) {
    return ["warn", `The app is overloaded${where(overloaded)}: in shadow, nothing is held back`];
  }
  if (watching.length) {
    const tone = watching.length === all.length ? "good" : "accent";
    return [tone, `Weir sees no overload${where(watching)}, and holds nothing back`];
  }
  const off = all.filter((node) => node.mode === "off");
  return off.length
    ? ["accent", `Overload protection is off${where(off)}: Weir does not watch for overload`]
    : ["warn", "Whether the app is overloaded is unknown: no JVM tells"];
}

/** @param {OverloadNode[]} some */
function named(some) {
  return some.length > MOST_NAMED ? counted(some.length, "JVM") : list(some.map(({id}) => id));
}

/**
 * @param {FleetOverload} fleet
 * @param {Status} status
 */
function now({strained, heaviest, nodes: all}, {role}) {
  const overloaded = all.filter((node) => node.active);
  const shadow = overloaded.every((node) => node.mode === "shadow");
  const several = overloaded.length > 1;
  return columns(
    card(
      "Strained endpoints",
      several && note("Each as in the JVM where it is slowest"),
      endpoints(strained, "Now"),
    ),
    card(
      shadow ? "Would be turned away first" : "Heaviest callers",
      note("Share of those endpoints' time", several && ", as a mean over the JVMs"),
      callers(heaviest, strained, shadow, role),
    ),
  );
}

/**
 * @param {FleetOverload} fleet
 * @param {Status} status
 */
function mode({mode: inForce, nodes: all}, {role}) {
  const told = all.filter((node) => node.mode !== null);
  const sources = sourcesOf(all);
  const differs = told.some((node) => node.mode !== inForce);
  /**
   * @param {string} action
   * @param {import("./preview.js").Intent} change
   */
  function asking(action, change) {
    const open = () =>
      edit({
        title: `${action} overload protection?`,
        action,
        intent: {entry: "overload", ...change},
        fields: change.remove ? [] : ["lasts"],
        danger: change.remove || change.set?.mode === "off",
      });
    return button(action, "", open, "overload protection");
  }
  const buttons = role === "admin" && [
    Object.entries(MODES)
      .filter(([other]) => differs || other !== inForce)
      .map(([other, action]) => asking(action, {set: {mode: other}})),
    told.some((node) => node.dynamic_mode) && asking("Revert", {remove: true}),
  ];
  return card(
    "Mode",
    row(modeBadge(inForce), buttons),
    h(
      "p",
      {class: "caveats plain"},
      sources.length > 1 ? "The JVMs differ; see each below." : (sources[0] ?? "No JVM tells."),
    ),
  );
}

/** @param {OverloadNode[]} all */
function sourcesOf(all) {
  return [...new Set(all.filter((node) => node.mode !== null).map(source))];
}

/** @param {OverloadNode} node */
function source({enabled, dynamic_mode, file_mode}) {
  if (!enabled) {
    return "Limiting is switched off, and overload protection with it.";
  }
  if (dynamic_mode) {
    return `Set by the dynamic entry. By the rules file it would be ${file_mode}.`;
  }
  return file_mode === "off"
    ? "The rules file does not switch it on."
    : `Set to ${file_mode} by the rules file.`;
}

/** @param {string | null} word */
function modeBadge(word) {
  return badge(word ?? "unknown", word === "enforce" ? "good" : word === "shadow" ? "warn" : "");
}

/** @param {OverloadNode[]} all */
function nodes(all) {
  const differ = sourcesOf(all).length > 1;
  /** @type {(label: string, name: "in_flight" | "limit" | "turned_away") => any} */
  const figure = (label, name) => ({
    label,
    kind: "number",
    cell: (/** @type {OverloadNode} */ node) => (node[name] === null ? "–" : count(node[name])),
  });
  return table(all, {
    id: ({id}, index) => id + index,
    none: "No JVM of this app reports.",
    step: 10,
    columns: [
      {label: "Node", cell: describe},
      {
        label: "Mode",
        cell: (node) => [modeBadge(node.mode), differ && node.mode && note(source(node))],
      },
      figure("In flight", "in_flight"),
      figure("Limit", "limit"),
      figure("Turned away since start", "turned_away"),
    ],
  });
}

/** @param {OverloadNode} node */
function describe({id, mode: inForce, active, first_release, age_seconds}) {
  const watched = inForce !== null && inForce !== "off";
  return [
    code(id),
    " ",
    watched && (active ? badge("Overloaded", "bad") : badge("Calm", "good")),
    first_release && note("Weir 1.0 has no overload protection"),
    age_seconds > 0 && note(`Last heard ${duration(age_seconds)} ago`),
  ];
}
