// The tables under the rules: past changes, and the settings.

import {known, useAnswer} from "./answer.js";
import {plain} from "./format.js";
import {h} from "./preact.module.js";
import {table} from "./table.js";
import {badge, card, code, note, shortened, timestamp} from "./widgets.js";

/** @import {Answer} from "./answer.js" */
/** @import {Change, Setting} from "./types.js" */

/** @param {{timeZone: string}} props */
export function History({timeZone}) {
  /** @type {Answer<Change[]>} */
  const answer = useAnswer("history");
  const rows = known(answer, (changes) =>
    table(changes, {
      id: ({time, field}) => time + field,
      none: "No change has been made through the console or its API.",
      step: 10,
      columns: [
        {label: "Time", cell: (change) => [timestamp(change.time, timeZone), note(change.node)]},
        {
          label: "Change",
          cell: ({action, subject}) => [
            badge(action === "put" ? "set" : action, "accent"),
            " ",
            h("strong", {}, subject),
          ],
        },
        {
          label: "Details",
          cell: ({summary}) => summary.map((line) => h("div", {}, shortened(line))),
        },
      ],
    }),
  );
  return card("History", note(timeZone), rows);
}

export function Settings() {
  /** @type {Answer<Setting[]>} */
  const answer = useAnswer("settings");
  const rows = known(answer, (settings) =>
    table(settings, {
      id: ({key}) => key,
      none: "There are no settings.",
      columns: [
        {label: "Key", cell: (setting) => code(setting.key)},
        {label: "Value", cell: valueOf},
      ],
    }),
  );
  return card("Settings", note("From the rules file"), rows);
}

/** @param {Setting} setting */
function valueOf(setting) {
  const [value, usual] = [setting.value, setting.default].map((each) => plain(each) || "–");
  return value === usual
    ? code(value)
    : [h("strong", {}, code(value)), note("by default ", code(usual))];
}
