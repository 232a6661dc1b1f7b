// Overview: the last hour, the busiest keys and the nodes.

import {known, useAnswer} from "./answer.js";
import {Chart} from "./chart.js";
import {count, instant, list, percent} from "./format.js";
import {h} from "./preact.module.js";
import {countColumn, table} from "./table.js";
import {badge, blockedLink, card, code, columns, note, page} from "./widgets.js";

/** @import {Answer} from "./answer.js" */
/** @import {Hour, Status, ViewProps} from "./types.js" */

const OUTCOMES = /** @type {const} */ (["allowed", "rejected", "shadow"]);

/** @param {ViewProps} props */
export function Overview({status}) {
  /** @type {Answer<Hour>} */
  const answer = useAnswer("overview");
  return page(
    "Overview",
    "What Weir let through and turned away in the last hour.",
    null,
    known(answer, (hour) => lastHour(hour, status)),
    columns(card("Busiest keys", null, known(answer, busiestKeys)), nodes(status)),
  );
}

/**
 * @param {Hour} hour
 * @param {Status} status
 */
function lastHour({timeline, step_seconds}, {timezone, store, nodes}) {
  const series = OUTCOMES.map((outcome) => timeline.map((point) => point[outcome]));
  const [allowed, rejected, shadow] = series.map((values) => values.reduce((a, b) => a + b, 0));
  const scope = store.scope === "fleet" ? "shared" : `per ${store.scope}`;
  const chart = h(Chart, {
    description: "Allowed and rejected calls in the last hour",
    tones: {Allowed: "accent", Rejected: "bad", Shadow: "warn"},
    timeZone: timezone,
    times: timeline.map((point) => point.time),
    series,
  });
  return h(
    "div",
    {class: "stack"},
    h(
      "div",
      {class: "figures"},
      figure("Allowed", allowed, "calls that a rule covered", ""),
      figure(
        "Rejected",
        rejected,
        `${percent(rejected / (allowed + rejected || 1))} of covered calls`,
        "bad",
      ),
      figure("Shadow", shadow, "would have been rejected", "warn"),
      figure("Nodes", nodes.length, `${store.type} store, counts ${scope}`, ""),
    ),
    card("Calls", note(`Every ${step_seconds} s, ${timezone}`), chart),
  );
}

/** @param {Hour} hour */
function busiestKeys(hour) {
  return table(hour.top_keys, {
    id: ({key}) => key,
    none: "No rule has covered a call yet. Choose what to protect under Endpoints.",
    step: 10,
    columns: [
      {
        label: "Key",
        cell: ({key, rejected}) => (rejected ? blockedLink(code(key), {key}) : code(key)),
      },
      countColumn("Allowed", (key) => key.allowed),
      countColumn("Rejected", (key) => key.rejected),
    ],
  });
}

/** @param {Status} status */
function nodes({nodes, hooks, timezone}) {
  const rows = table(nodes, {
    id: (node) => node.id,
    none: "No JVM of this app is running.",
    columns: [
      {
        label: "Node",
        cell: (node) => [
          code(node.id),
          note(`${node.version}, since ${instant(node.started, timezone)}`),
        ],
      },
      {
        label: "State",
        cell: (node) => (node.degraded ? badge("Degraded", "bad") : badge("Healthy", "good")),
      },
      countColumn("Allowed", (node) => node.allowed),
      countColumn("Rejected", (node) => node.rejected),
    ],
  });
  const woven = h(
    "details",
    {class: "padded"},
    h("summary", {class: "muted"}, "Hooks in this JVM"),
    note(list(hooks) || "None"),
  );
  return card("Nodes", null, rows, woven);
}

/**
 * @param {string} label
 * @param {number} value
 * @param {string} caption
 * @param {string} tone of a value above zero
 */
function figure(label, value, caption, tone) {
  return h(
    "div",
    {class: `card padded figure ${value ? tone : ""}`},
    label,
    h("strong", {}, count(value)),
    note(caption),
  );
}
