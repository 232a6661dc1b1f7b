// What an overload strained and who weighed on it, for the present one and for past ones.

import {count, counted, duration, keyName, latency, list, percent} from "./format.js";
import {h} from "./preact.module.js";
import {edit} from "./rule-dialog.js";
import {table} from "./table.js";
import {
  badge,
  blockedLink,
  button,
  card,
  code,
  columns,
  empty,
  note,
  timestamp,
} from "./widgets.js";

/** @import {Status} from "./types.js" */
/**
 * @typedef {{name: string, at_entry: boolean, usual_ms: number | null,
 *   present_ms: number}} Strained
 * @typedef {{key: string, by: string[], share: number, turned_away: number}} Heavy
 * @typedef {{node: string, started: string, ended: string | null, active: boolean | null,
 *   shadow: boolean, endpoints: Strained[], heaviest: Heavy[], turned_away: number}} Incident
 */

/**
 * @param {Strained[]} strained
 * @param {string} label of the latency under strain
 */
export function endpoints(strained, label) {
  return table(strained, {
    id: ({name}) => name,
    none: "No endpoint is strained.",
    columns: [
      {
        label: "Endpoint",
        cell: ({name, at_entry}) => [code(name), at_entry && note("paths, before the filters")],
      },
      {
        label: "Usual",
        kind: "number",
        cell: ({usual_ms}) => (usual_ms === null ? "unknown" : latency(usual_ms)),
      },
      {label, kind: "number", cell: ({present_ms}) => latency(present_ms)},
    ],
  });
}

/**
 * @param {Heavy[]} heaviest
 * @param {Strained[]} strained
 * @param {boolean} shadow
 * @param {string} role
 */
export function callers(heaviest, strained, shadow, role) {
  /** @param {Heavy} caller */
  function who({key, by, turned_away}) {
    const refused = `${count(turned_away)} turned away`;
    const link = turned_away ? blockedLink(refused, {rule: "overload", key}) : refused;
    return [code(keyName(key)), note(list(by), !shadow && [by.length > 0 && " · ", link])];
  }

  /** @param {Heavy} caller */
  function action({key, by}) {
    const intent = {caller: {key, by, endpoints: strained.map(({name}) => name)}};
    const fields = ["caller_limit", "caller_target"];
    const open = () => edit({title: `Limit ${key}`, intent, fields});
    return key && strained.length > 0 && button("Limit", "", open, key);
  }

  return table(heaviest, {
    id: ({key, by}) => `${by} ${key}`,
    none: "No caller is known.",
    step: 5,
    columns: [
      {label: "Caller", cell: who},
      {label: "Share", kind: "number", cell: ({share}) => percent(share)},
      role === "admin" && {label: "Action", kind: "actions", cell: action},
    ],
  });
}

/**
 * @param {Incident[]} all
 * @param {Status} status
 */
export function incidents(all, {timezone, role}) {
  const shown = all.map((incident) =>
    h(
      "details",
      {key: incident.node + incident.started, class: "incident"},
      h("summary", {}, timestamp(incident.started, timezone), " ", summary(incident)),
      columns(
        h("div", {}, endpoints(incident.endpoints, "Worst")),
        h(
          "div",
          {},
          callers(incident.heaviest, incident.endpoints, incident.shadow, role),
          incident.shadow && h("small", {class: "padded"}, "They would be turned away first."),
        ),
      ),
    ),
  );
  return card(
    "Incidents",
    note(`Since each JVM started, in ${timezone}`),
    all.length ? shown : empty("No incident is known."),
  );
}

/** @param {Incident} incident */
function summary({node, started, ended, active, shadow, endpoints: strained, turned_away}) {
  const length = ended && duration((Date.parse(ended) - Date.parse(started)) / 1000);
  const where = strained.length === 1 ? strained[0].name : counted(strained.length, "endpoint");
  return [
    length ? badge(length) : active ? badge("Going on", "bad") : badge("End unknown", "warn"),
    " ",
    shadow && badge("shadow", "warn"),
    note(`${where} in ${node}; ${shadow ? "nobody" : count(turned_away)} turned away`),
  ];
}
