// The block log's totals by user, by rule and by day.

import {known, useAnswer} from "./answer.js";
import {withQuery} from "./api.js";
import {Chart} from "./chart.js";
import {count} from "./format.js";
import {h} from "./preact.module.js";
import {countColumn, table} from "./table.js";
import {blockedLink, card, code, columns, note} from "./widgets.js";

/** @import {Answer} from "./answer.js" */
/** @import {Group} from "./types.js" */

const DAY_MS = 86_400_000;
const MOST_GROUPS = 1000;
const ADDRESS = /^(\d+(\.\d+){3}|[\da-f]*:[\da-f]*:[\da-f:]*)$/;

/** @param {{filters: {from: string, to: string}}} props */
export function BlockReports({filters}) {
  /** @type {(group: string) => Answer<Group[]>} */
  const useGroups = (group) =>
    useAnswer(withQuery("blocks", {...filters, group, limit: String(MOST_GROUPS)}), false);
  const users = useGroups("user");
  const rules = useGroups("rule");
  const days = useGroups("day");

  /**
   * @param {string} by
   * @param {Answer<Group[]>} answer
   * @param {(group: string) => Record<string, string>} narrowed
   */
  function report(by, answer, narrowed) {
    const rows = known(answer, (groups) =>
      table(groups, {
        id: ({group}) => group,
        none: "No rejections.",
        step: 7,
        columns: [
          {
            label: by[0].toUpperCase() + by.slice(1),
            cell: ({group}) =>
              group ? blockedLink(code(group), {...filters, ...narrowed(group)}) : "Nobody known",
          },
          countColumn("Rejected", (group) => group.count),
          countColumn("Shadow", (group) => group.shadow),
        ],
      }),
    );
    return card(`By ${by}`, null, rows);
  }

  const total = days.value?.reduce((sum, group) => sum + group.count, 0);
  return [
    card(
      "Each day",
      total !== undefined && note(`${count(total)} rejected`),
      known(days, (groups) => chart(groups, daysOf(filters))),
    ),
    columns(
      // A caller who is not signed in is listed under an address.
      report("user", users, (user) => ({[ADDRESS.test(user) ? "ip" : "user"]: user})),
      report("rule", rules, (rule) => ({rule})),
      report("day", days, (day) => ({from: day, to: day})),
    ),
  ];
}

/**
 * @param {Group[]} groups
 * @param {string[]} days
 */
function chart(groups, days) {
  const byDay = new Map(groups.map((group) => [group.group, group]));
  return h(Chart, {
    description: "Rejections by day",
    tones: {Rejected: "bad", Shadow: "warn"},
    timeZone: null,
    times: days,
    series: [
      days.map((day) => byDay.get(day)?.count ?? 0),
      days.map((day) => byDay.get(day)?.shadow ?? 0),
    ],
  });
}

/** @param {{from: string, to: string}} range */
function daysOf({from, to}) {
  const last = Date.parse(to);
  const length = Math.min(MOST_GROUPS, (last - Date.parse(from)) / DAY_MS + 1);
  return Array.from({length}, (_, back) =>
    new Date(last - back * DAY_MS).toISOString().slice(0, 10),
  ).reverse();
}
