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
const NONE = "None in the log.";

/** @param {{filters: Record<string, string>, scope: Answer<Scope>}} props */
export function BlockReports({filters, scope}) {
  /** @type {Answer<Group[]>} */
  const days = useAnswer(withQuery("blocks", {...filters, group: "day"}), false);
  const total = days.value?.reduce((sum, group) => sum + group.count, 0);
  return [
    card(
      "Each day",
      total !== undefined &&
        note(`${count(total)} rejected in the log, read `, h(Age, {time: days.time}), " ago"),
      known(days, (groups) =>
        groups.length ? known(scope, (range) => chart(groups, daysOf(range))) : empty(NONE),
      ),
    ),
    Boolean(days.value?.length) &&
      columns(
        h(Totals, {by: "user", filters}),
        h(Totals, {by: "rule", filters}),
        totals("day", filters, days),
      ),
  ];
}

/** @param {{by: string, filters: Record<string, string>}} props */
function Totals({by, filters}) {
  return totals(by, filters, useAnswer(withQuery("blocks", {...filters, group: by}), false));
}

/**
 * @param {string} by
 * @param {Record<string, string>} filters
 * @param {Answer<Group[]>} answer
 */
function totals(by, filters, answer) {
  /** @param {Group} row */
  const link = ({group}) =>
    !group || group === "(others)"
      ? group || "Nobody known"
      : blockedLink(code(group), {
          ...filters,
          ...(by === "day" ? {from: group, to: group} : {[by]: group}),
        });
  const rows = known(answer, (groups) => [
    table(groups, {
      id: ({group}) => group,
      none: NONE,
      step: 7,
      columns: [
        {label: by[0].toUpperCase() + by.slice(1), cell: link},
        countColumn("Rejected", (group) => group.count),
        countColumn("Shadow", (group) => group.shadow),
      ],
    }),
    by === "rule" &&
      groups.length > 1 &&
      h("small", {class: "padded"}, "A call that two rules refused counts under both."),
  ]);
  return card(`By ${by}`, csvButton("CSV", {...filters, group: by}), rows);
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
