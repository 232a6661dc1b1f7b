// The fields of the dialogs. One that has not been touched shows what the server says it holds.

import {field} from "./field.js";
import {h} from "./preact.module.js";

/** @import {FieldOptions} from "./field.js" */
/** @import {Fields, Plan} from "./preview.js" */

const WIDE = ["header", "message", "caller_limit", "caller_target"];

/** @type {Record<string, {label: string} & Partial<FieldOptions>>} */
const FIELDS = {
  limit: {label: "Limit", hint: "10/min, or 5/s, 100/h, or unlimited"},
  by: {label: "Counted for", choices: {}},
  header: {label: "Header", hint: "Its name, as X-Api-Key"},
  mode: {label: "Mode", choices: {enforce: "Enforce", shadow: "Shadow: log only", off: "Off"}},
  lasts: {label: "Lasts", choices: {}},
  concurrency: {label: "Calls at once", hint: "For each key, per JVM"},
  ban: {label: "Ban", hint: "How long an offender stays out: 10min"},
  customer: {label: "Customer", hint: "One user, address or header value"},
  customer_limit: {label: "Customer's limit", hint: "Blank takes it away again"},
  message: {label: "Message", hint: "What a rejected caller reads"},
};

/** @type {typeof FIELDS} */
const CALLER_FIELDS = {
  caller_limit: {label: "Caller's limit", hint: "10/min, or 0/s to keep them out"},
  caller_target: {label: "On", hint: "An endpoint name, as stock.*, or a path, as /orders/*"},
};

/**
 * @param {Plan | undefined} plan
 * @param {Fields} typed
 * @param {(typed: Fields) => void} setTyped
 * @param {string[]} [names]
 */
export function ruleForm(plan, typed, setTyped, names = Object.keys(FIELDS)) {
  const values = {...plan?.form, ...typed};
  const controls = names
    .filter((name) => name !== "header" || values.by === "header")
    .map((name) => {
      const {label, hint, choices: usual} = FIELDS[name] ?? CALLER_FIELDS[name];
      const choices = plan?.choices[name] ?? usual;
      const value = values[name] ?? "";
      const control = field(label, {
        value,
        set: (text) => setTyped({...typed, [name]: text}),
        choices: choices && (value in choices ? choices : {[value]: "Choose…", ...choices}),
        hint,
        attributes: {readOnly: !plan},
        error: plan?.error_field === name ? plan.error : "",
      });
      return h(
        "div",
        {key: name, class: names.length === 1 || WIDE.includes(name) ? "whole" : ""},
        control,
      );
    });
  return h("div", {class: "fields"}, controls);
}
