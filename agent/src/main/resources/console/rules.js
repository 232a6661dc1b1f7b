// Rules: what is in force, where it comes from, and how it has changed.

import {known, useAnswer} from "./answer.js";
import {entryAt, expiryOf, inForce} from "./entry.js";
import {count, instant, limitOf, list, plain} from "./format.js";
import {h} from "./preact.module.js";
import {History, Settings} from "./records.js";
import {addRule, confirmChange, tuneRule} from "./rule-dialog.js";
import {switches} from "./switches.js";
import {countColumn, table} from "./table.js";
import {badge, blockedLink, button, card, code, columns, note, page} from "./widgets.js";

/** @import {Answer} from "./answer.js" */
/** @import {Entry, Rule, Status, ViewProps} from "./types.js" */

const MODES = {enforce: "Enforce", shadow: "Shadow", off: "Switch off"};
const IN_COLUMNS = new Set(
  "id source layers field limit concurrency by mode scope counts expires".split(" "),
);

/** @param {ViewProps} props */
export function Rules({status}) {
  /** @type {Answer<Rule[]>} */
  const rules = useAnswer("rules");
  /** @type {Answer<Entry[]>} */
  const {value: entries = []} = useAnswer("dynamic");
  const admin = status.role === "admin";
  const idle = entries.filter((entry) => !inForce(entry));
  return page(
    "Rules",
    "Changes made here lie over the rules file, which Weir never rewrites.",
    admin && button("Add rule", "primary", () => addRule(status, entries)),
    card(
      "Effective rules",
      null,
      known(rules, (all) => effective(status, all, entries)),
    ),
    idle.length > 0 && card("Entries not in force", null, notInForce(idle, admin)),
    columns(switches(status, entries)),
    h(History, {timeZone: status.timezone}),
    h(Settings, {}),
  );
}

/**
 * @param {Status} status
 * @param {Rule[]} rules
 * @param {Entry[]} entries
 */
function effective(status, rules, entries) {
  /** @param {Rule} rule */
  function state({mode, layers, field}) {
    const expires = expiryOf(entryAt(entries, field));
    return [
      badge(mode, mode === "enforce" ? "good" : mode === "shadow" ? "warn" : ""),
      note(layers.join(" + ")),
      expires && note(`until ${instant(expires, status.timezone)}`),
    ];
  }

  /** @param {Rule} rule */
  function actions(rule) {
    const {id, field} = rule;
    const seen = entryAt(entries, field);
    const modes = Object.entries(MODES)
      .filter(([mode]) => mode !== rule.mode)
      .map(([mode, action]) => {
        const change = {action, subject: id, field, seen, changes: {mode}};
        return button(action, "quiet", () => confirmChange(change), id);
      });
    const isOwn = rule.layers.every((layer) => layer === "dynamic") && !field.startsWith("rule.");
    return [
      seen && removal(isOwn ? "Delete" : "Revert", id, seen),
      ...modes,
      " ",
      button("Tune", "", () => tuneRule(status, rule, entries), id),
    ];
  }

  return table(rules, {
    id: (rule) => rule.id,
    none: "There are no rules, so nothing is limited. Choose what to protect under Endpoints.",
    columns: [
      {label: "Rule", cell: (rule) => [h("strong", {}, rule.id), note(details(rule))]},
      {label: "Limit", cell: (rule) => [limitOf(rule), note(`by ${list(rule.by)}`)]},
      {label: "State", cell: state},
      countColumn("Allowed", (rule) => rule.counts.allowed),
      {label: "Rejected", kind: "number", cell: rejections},
      status.role === "admin" && {label: "Actions", kind: "actions", cell: actions},
    ],
  });
}

/**
 * @param {Entry[]} entries
 * @param {boolean} admin
 */
function notInForce(entries, admin) {
  return table(entries, {
    id: (entry) => entry.field,
    none: null,
    columns: [
      {label: "Entry", cell: (entry) => [code(entry.field), note(code(entry.value))]},
      {label: "Why", cell: (entry) => entry.problem ?? "It has expired."},
      admin && {
        label: "Action",
        kind: "actions",
        cell: (entry) => removal("Delete", entry.field, entry),
      },
    ],
  });
}

/**
 * @param {string} action
 * @param {string} subject
 * @param {Entry} seen
 */
function removal(action, subject, seen) {
  return button(
    action,
    "quiet",
    () => confirmChange({action, subject, field: seen.field, seen}),
    subject,
  );
}

/** @param {Rule} rule */
function details(rule) {
  return Object.entries(rule)
    .filter(([name, value]) => !IN_COLUMNS.has(name) && value !== rule.id)
    .map(([name, value]) => `${name}: ${plain(value)}`)
    .join(" · ");
}

/** @param {Rule} rule */
function rejections({id, counts}) {
  return [
    counts.rejected + counts.shadow ? blockedLink(count(counts.rejected), {rule: id}) : "0",
    counts.shadow > 0 && note(`${count(counts.shadow)} shadow`),
    counts.failed_open > 0 && note(`${count(counts.failed_open)} failed open`),
  ];
}
