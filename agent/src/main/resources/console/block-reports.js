// The block log's totals by user, by rule and by day.

import {Age, known, useAnswer} from "./answer.js";
import {withQuery} from "./api.js";
import {csvButton} from "./block-rows.js";
import {Chart} from "./chart.js";
import {count} from "./format.js";
import {h} from "./preact.module.js";
import {countColumn, table} from "./table.js";
import {blockedLink, card, code, columns, empty, note} from "./widgets.js";

/** @import {Answer} from "./answer.js" */
/** @import {Scope} from "./blocked.js" */
/** @import {Group} from "./types.js" */

const DAY_MS = 86_400_000;
const MOST_DAYS = 1000;

/** @param {{filters: Record<string, string>, scope: Answer<Scope>}} props */
export function BlockReports({filters, scope}) {
  /** @type {(group: string) => Answer<Group[]>} */
  const useGroups = (group) => useAnswer(withQuery("blocks", {...filters, group}), false);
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
        none: "None in the log.",
        step: 7,
        columns: [
          {
            label: by[0].toUpperCase() + by.slice(1),
            cell: ({group}) =>
              !group || group === "(others)"
                ? group || "Nobody known"
                : blockedLink(code(group), {...filters, ...narrowed(group)}),
          },
          countColumn("Rejected", (group) => group.count),
          countColumn("Shadow", (group) => group.shadow),
        ],
      }),
    );
    const twice =
      by === "rule" &&
      Number(answer.value?.length) > 1 &&
      h("small", {class: "padded"}, "A call that two rules refused counts under both.");
    return card(`By ${by}`, csvButton("CSV", {...filters, group: by}), rows, twice);
  }

  const total = days.value?.reduce((sum, group) => sum + group.count, 0);
  return [
    card(
      "Each day",
      total !== undefined &&
        note(`${count(total)} rejected in the log, read `, h(Age, {time: days.time}), " ago"),
      known(days, (groups) =>
        groups.length
          ? known(scope, (range) => chart(groups, daysOf(range)))
          : empty("None in the log."),
      ),
    ),
    columns(
      report("user", users, (user) => ({user})),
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
  const length = Math.min(MOST_DAYS, (last - Date.parse(from)) / DAY_MS + 1);
  return Array.from({length}, (_, back) =>
    new Date(last - back * DAY_MS).toISOString().slice(0, 10),
  ).reverse();
}
