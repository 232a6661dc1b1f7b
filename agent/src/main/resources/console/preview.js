// Says what would be in force after a change, before it is made.

import {messageOf, send} from "./api.js";
import {counted, limitOf, list} from "./format.js";
import {useEffect, useState} from "./hooks.module.js";
import {h} from "./preact.module.js";
import {code, note} from "./widgets.js";

/** @import {Preview} from "./types.js" */

const MOST_ENDPOINTS = 5;
const TYPING_PAUSE_MS = 300;

/**
 * @param {string} field
 * @param {string | null} value null to delete the entry
 * @returns {Preview | string | undefined} an error's message, or undefined until it is known
 */
export function usePreview(field, value) {
  const question = JSON.stringify({field, value});
  const [answer, setAnswer] = useState({question: "", outcome: ""});
  useEffect(() => {
    const ask = async () => (await send("POST", "preview", question)).json();
    const timer = setTimeout(
      async () => setAnswer({question, outcome: await ask().catch(messageOf)}),
      TYPING_PAUSE_MS,
    );
    return () => clearTimeout(timer);
  }, [question]);
  return answer.question === question ? answer.outcome : undefined;
}

/** @param {Preview | string} [outcome] */
export function preview(outcome = "Working it out…") {
  return h(
    "section",
    {class: "preview", "aria-label": "After this change", "aria-live": "polite"},
    note("After this change"),
    typeof outcome === "string" ? outcome : describe(outcome),
  );
}

/** @param {Preview} preview */
function describe({rule, endpoints}) {
  const moves = endpoints.slice(0, MOST_ENDPOINTS).map(({name, before, after}) => {
    const named = (/** @type {string[]} */ ids) =>
      list(ids.map((id) => (id === name ? "its own rule" : id))) || "no rule";
    const was = list(before) === list(after) ? "as now" : `now ${named(before)}`;
    return h("li", {}, code(name), " falls under ", h("strong", {}, named(after)), ` (${was})`);
  });
  const rest = endpoints.length - moves.length;
  let summary = "This rule does not apply.";
  if (rule && rule.mode !== "off") {
    summary = `${rule.mode === "shadow" ? "Logs, but does not block, calls over" : "Allows"} ${limitOf(rule)}, by ${list(rule.by)}.`;
  }
  return [
    h("strong", {}, summary),
    moves.length ? h("ul", {}, ...moves) : note("No known endpoint changes its rules."),
    rest > 0 && note(`and ${counted(rest, "more endpoint")}`),
  ];
}
