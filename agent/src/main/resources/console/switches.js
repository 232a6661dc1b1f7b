// The two switches: limiting, and the block log.

import {edit} from "./rule-dialog.js";
import {badge, button, card, row} from "./widgets.js";

/** @import {Status} from "./types.js" */

/** @param {Status} status */
export function switches({enabled, log_enabled, role}) {
  /**
   * @param {string} title
   * @param {string} entry
   * @param {boolean} isOn
   */
  function toggle(title, entry, isOn) {
    const action = isOn ? "Switch off" : "Switch on";
    const name = title.toLowerCase();
    const intent = {entry, set: {on: String(!isOn)}};
    const flip = () =>
      edit({title: `${action} ${name}?`, action, intent, fields: [], danger: isOn});
    const state = isOn ? badge("On", "good") : badge("Off", "warn");
    return card(title, row(state, role === "admin" && button(action, "", flip, name)));
  }
  return [toggle("Limiting", "enabled", enabled), toggle("Block log", "log.enabled", log_enabled)];
}
