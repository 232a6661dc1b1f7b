// The two switches: limiting, and the block log.

import {writeEntry} from "./api.js";
import {Dialog, openDialog} from "./dialog.js";
import {entryAt} from "./entry.js";
import {h} from "./preact.module.js";
import {badge, button, card, note, row} from "./widgets.js";

/** @import {Entry, Status} from "./types.js" */

const SWITCHES = /** @type {const} */ ({
  enabled: {
    title: "Limiting",
    state: "enabled",
    on: "Rules apply.",
    off: "Every call goes through.",
  },
  "log.enabled": {
    title: "Block log",
    state: "log_enabled",
    on: "Rejections are recorded.",
    off: "Rejections are not recorded.",
  },
});

/**
 * @param {Status} status
 * @param {Entry[]} entries
 */
export function switches(status, entries) {
  return Object.entries(SWITCHES).map(([field, {title, state, on, off}]) => {
    const isOn = status[state];
    const seen = entryAt(entries, field);
    const action = isOn ? "Switch off" : "Switch on";
    async function submit() {
      await writeEntry(field, String(!isOn), seen);
      return "The switch is saved.";
    }
    const asking = {title: `${action} ${title.toLowerCase()}?`, action, danger: isOn, submit};
    const flip = () => openDialog(h(Dialog, asking, h("p", {class: "preview"}, isOn ? off : on)));
    const offInFile = !isOn && (!seen || seen.value === "true");
    const control = offInFile
      ? note("in the rules file")
      : status.role === "admin" && button(action, "", flip, title.toLowerCase());
    return card(title, row(isOn ? badge("On", "good") : badge("Off", "warn"), control));
  });
}
