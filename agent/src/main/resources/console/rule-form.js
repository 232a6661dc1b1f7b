// The fields of a rule that the dialog can set.

import {field} from "./field.js";
import {instant, list} from "./format.js";
import {useState} from "./hooks.module.js";
import {h} from "./preact.module.js";

/** @import {Fields} from "./entry.js" */
/** @import {FieldOptions} from "./field.js" */
/** @import {Rule} from "./types.js" */

const HOUR_MS = 3_600_000;
const MODES = {enforce: "Enforce", shadow: "Shadow: log only", off: "Off"};
const KEYS = {
  user: "Each user",
  ip: "Each address",
  session: "Each session",
  route: "All callers",
  global: "All callers and routes",
};

/**
 * @param {Rule | undefined} rule undefined for a new one
 * @param {string | undefined} until when its dynamic entry ends
 * @param {string} timeZone
 */
export function useRuleForm(rule, until, timeZone) {
  /** @type {Record<string, string>} */
  const initial = {
    limit: list(rule?.limit ?? "10/min"),
    by: list(rule?.by ?? "user"),
    mode: rule?.mode ?? "enforce",
    concurrency: String(rule?.concurrency ?? ""),
    ban: rule?.ban ?? "",
    message: rule?.message ?? "",
  };
  const [values, setValues] = useState(initial);
  const [expires, setExpires] = useState(until ?? "");
  const [inAnHour] = useState(() => new Date(Date.now() + HOUR_MS).toISOString());
  // Only what was changed is written, so that the rest still follows the rules file.
  const changed = Object.entries(values)
    .filter(([name, value]) => value !== (rule ? initial[name] : ""))
    .map(([name, value]) => [name, typed(name, value.trim())]);

  /** @param {string} error */
  const blamed = (error) =>
    Object.keys(values).find((name) => new RegExp(`\\b${name}\\b`).test(error.split(";")[0]));

  /** @param {string} error */
  function draw(error) {
    /** @type {(name: string, label: string, more: Partial<FieldOptions>) => import("./types.js").Child} */
    const control = (name, label, more) =>
      field(label, {
        value: values[name],
        set: (value) => setValues({...values, [name]: value}),
        error: blamed(error) === name ? error : "",
        ...more,
      });
    const kept = until ? {[until]: `Until ${instant(until, timeZone)}`} : {};
    const ending = rule?.layers.some((layer) => layer !== "dynamic")
      ? "every dynamic change to this rule ends"
      : "the rule ends";
    return [
      h(
        "div",
        {class: "fields"},
        control("limit", "Limit", {hint: "Such as 10/min, or 5/s, 100/h"}),
        control("by", "Counted for", {choices: {[initial.by]: initial.by, ...KEYS}}),
        control("mode", "Mode", {choices: MODES}),
        field("Lasts", {
          value: expires,
          set: setExpires,
          choices: {"": "For good", [inAnHour]: "For an hour", ...kept},
          hint: `When time is up, ${ending}`,
        }),
        control("concurrency", "Calls at once", {hint: "For each key, per JVM"}),
        control("ban", "Ban", {hint: "How long an offender stays out: 10min"}),
        control("message", "Message", {hint: "What a rejected caller reads"}),
      ),
    ];
  }

  /** @type {Fields} */
  const changes = {...Object.fromEntries(changed), expires: expires || undefined};
  return {changes, blamed, draw};
}

/**
 * @param {string} name
 * @param {string} text
 */
function typed(name, text) {
  return name === "limit" && text.includes(",") ? text.split(/\s*,\s*/) : text || undefined;
}
