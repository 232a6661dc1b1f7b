// The dialog that shows what a key has left, and clears its count.

import {known, useAnswer} from "./answer.js";
import {send, withQuery} from "./api.js";
import {Dialog, openDialog} from "./dialog.js";
import {count, duration, keyName} from "./format.js";
import {h} from "./preact.module.js";
import {button, code, note} from "./widgets.js";

/** @import {Answer} from "./answer.js" */
/** @import {Block, Counter} from "./types.js" */

/** @param {Block} block */
export function unblockButton(block) {
  return button("Unblock", "", () => openDialog(h(Unblock, {block})), keyName(block.key));
}

/** @param {{block: Block}} props */
function Unblock({block: {rule, key}}) {
  const route = withQuery("counters", {rule, key});
  /** @type {Answer<Counter[]>} */
  const counters = useAnswer(route);
  async function submit() {
    await send("DELETE", route);
    return `Unblocked ${keyName(key)}.`;
  }
  return h(
    Dialog,
    {title: `Unblock ${keyName(key)}?`, action: "Unblock", submit},
    h("p", {}, "This clears the key's count, and any ban, under ", code(rule), ". The rule stays."),
    h(
      "div",
      {class: "preview"},
      note("Now"),
      known(counters, (all) => all.map(describe)),
    ),
  );
}

/** @param {Counter} counter */
function describe({route, limit, remaining, retry_after, banned}) {
  const state = banned ? "Banned" : `${count(remaining)} left of ${limit}`;
  const wait = retry_after > 0 ? `, free again in ${duration(retry_after)}` : "";
  return h("div", {}, h("strong", {}, state + wait), note(route));
}
