// The dialogs that add, tune and remove rules. Each writes one dynamic entry.

import {writeEntry} from "./api.js";
import {Dialog, openDialog} from "./dialog.js";
import {changedValue, entryAt, expiryOf} from "./entry.js";
import {field} from "./field.js";
import {useState} from "./hooks.module.js";
import {h} from "./preact.module.js";
import {preview, usePreview} from "./preview.js";
import {useRuleForm} from "./rule-form.js";

/** @import {Fields} from "./entry.js" */
/** @import {Entry, Rule, Status} from "./types.js" */
/** @typedef {{action: string, subject: string, field: string, changes?: Fields, seen?: Entry}} Ready */

/**
 * @param {Status} status
 * @param {Entry[]} entries
 * @param {string} [endpoint] without one, the dialog asks for a target
 */
export function addRule(status, entries, endpoint) {
  const title = endpoint ? `Protect ${endpoint}` : "Add a rule";
  openDialog(h(Edit, {status, title, entries, fixed: endpoint && `dyn.${endpoint}`}));
}

/**
 * @param {Status} status
 * @param {Rule} rule
 * @param {Entry[]} entries
 */
export function tuneRule(status, rule, entries) {
  openDialog(h(Edit, {status, title: `Tune ${rule.id}`, entries, fixed: rule.field, rule}));
}

/** @param {Ready} change with no changes, deletes the entry */
export function confirmChange(change) {
  openDialog(h(Confirm, change));
}

/** @param {Ready} props */
function Confirm({action, subject, field, changes, seen}) {
  const value = changes ? changedValue(seen, changes) : null;
  async function submit() {
    await writeEntry(field, value, seen);
    return `The change to ${subject} is in force.`;
  }
  const asking = {title: `${action} ${subject}?`, action, danger: !changes, submit};
  return h(Dialog, asking, preview(usePreview(field, value)));
}

/** @param {{status: Status, title: string, entries: Entry[], fixed?: string, rule?: Rule}} props */
function Edit({status, title, entries, fixed, rule}) {
  const [target, setTarget] = useState("");
  const name = fixed ?? `${target.includes("/") ? "dynuri" : "dyn"}.${target.trim()}`;
  const seen = entryAt(entries, name);
  const form = useRuleForm(rule, expiryOf(seen), status.timezone);
  const value = changedValue(seen, form.changes);
  const outcome = usePreview(name, value);
  const error = typeof outcome === "string" ? outcome : "";
  async function submit() {
    await writeEntry(name, value, seen);
    return "The rule is saved.";
  }
  return h(
    Dialog,
    {title, action: "Save rule", submit},
    !fixed &&
      field("Target", {
        value: target,
        set: setTarget,
        hint: "An endpoint name, as stock.*, or a path, as POST /login",
        attributes: {required: true},
      }),
    form.draw(error),
    preview(form.blamed(error) ? "Correct the marked field to see the result." : outcome),
  );
}
