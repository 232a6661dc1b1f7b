// Blocked: a search of the block log, as three reports and as rows.

import {known, refresh, useAnswer} from "./answer.js";
import {messageOf, send, withQuery} from "./api.js";
import {BlockReports} from "./block-reports.js";
import {toast} from "./dialog.js";
import {field} from "./field.js";
import {count, instant, keyName} from "./format.js";
import {useState} from "./hooks.module.js";
import {h} from "./preact.module.js";
import {countColumn, pager, table} from "./table.js";
import {unblockButton} from "./unblock.js";
import {badge, blockedLink, button, card, code, note, page, row, timestamp} from "./widgets.js";

/** @import {Answer} from "./answer.js" */
/** @import {Block, Status, ViewProps} from "./types.js" */

const PAGE_ROWS = 50;
const CSV_ROWS = 10_000;
const SIX_DAYS_MS = 6 * 86_400_000;
const FILTERS = {user: "User", ip: "Address", rule: "Rule", key: "Key", from: "From", to: "To"};

/** @param {ViewProps} props */
export function Blocked({status, query: {offset = "0", ...asked}}) {
  const to = asked.to ?? instant(Date.now(), status.timezone).slice(0, 10);
  const filters = {from: instant(Date.parse(to) - SIX_DAYS_MS, "UTC").slice(0, 10), ...asked, to};
  const csv = row(
    note(`Up to ${count(CSV_ROWS)} rows`),
    button("Download CSV", "", () => download(filters).catch((error) => toast(messageOf(error)))),
  );
  return page(
    "Blocked",
    `Who was turned away, and why. Days and times are in ${status.timezone}.`,
    csv,
    h(Search, {key: JSON.stringify(filters), filters}),
    h(BlockReports, {filters}),
    h(Rejections, {status, filters, offset}),
  );
}

/** @param {{status: Status, filters: Record<string, string>, offset: string}} props */
function Rejections({status, filters, offset}) {
  // One more than a page tells whether there is another.
  const route = withQuery("blocks", {...filters, offset, limit: String(PAGE_ROWS + 1)});
  /** @type {Answer<Block[]>} */
  const answer = useAnswer(route, false);
  const first = Number(offset);
  /** @type {(text: string, row: number) => import("./types.js").Child} */
  const link = (text, row) => blockedLink(text, {...filters, offset: String(Math.max(0, row))});
  const rows = known(answer, (found) => {
    const newer = first > 0 && link("← Newer", first - PAGE_ROWS);
    const older = found.length > PAGE_ROWS && link("Older →", first + PAGE_ROWS);
    return [
      rejections(found.slice(0, PAGE_ROWS), status),
      (newer || older) && pager(newer, note(`from row ${count(first + 1)}`), older),
    ];
  });
  return card("Rejections", note("Newest first"), rows);
}

/**
 * @param {Block[]} blocks
 * @param {Status} status
 */
function rejections(blocks, {timezone, role}) {
  return table(blocks, {
    id: (_, index) => String(index),
    none: "Nobody was blocked in these days, under these filters.",
    columns: [
      {label: "Time", cell: (block) => [timestamp(block.time, timezone), note(block.node)]},
      {label: "Who", cell: who},
      {label: "Called", cell: (block) => [code(block.path), note(block.endpoint)]},
      {
        label: "Why",
        cell: (block) => [
          code(block.rule),
          note(`${block.reason}: ${block.limit} `, block.shadow && badge("shadow", "warn")),
        ],
      },
      countColumn("Count", (block) => block.count),
      role === "admin" && {
        label: "Action",
        kind: "actions",
        cell: (block) => !block.shadow && unblockButton(block),
      },
    ],
  });
}

/** @param {Block} block */
function who({user, ip, key}) {
  return [
    code(user || ip),
    user && note(ip),
    key !== user && key !== ip && note("counted as ", code(keyName(key))),
  ];
}

/** @param {{filters: Record<string, string>}} props */
function Search({filters}) {
  const [typed, setTyped] = useState(filters);
  const fields = Object.entries(FILTERS).map(([name, label]) =>
    field(label, {
      value: typed[name] ?? "",
      set: (value) => setTyped({...typed, [name]: value}),
      attributes: {type: name === "from" || name === "to" ? "date" : "text"},
    }),
  );

  /** @param {Event} event */
  function onSubmit(event) {
    event.preventDefault();
    const filled = Object.entries(typed).filter(([, value]) => value.trim());
    location.hash = withQuery("#blocked", Object.fromEntries(filled));
    refresh();
  }

  const buttons = row(h("button", {class: "primary"}, "Search"), blockedLink("Clear", {}));
  return h("form", {class: "card padded filters", role: "search", onSubmit}, fields, buttons);
}

/** @param {Record<string, string>} filters */
async function download(filters) {
  const query = {...filters, format: "csv", limit: String(CSV_ROWS)};
  const response = await send("GET", withQuery("blocks", query));
  const href = URL.createObjectURL(await response.blob());
  Object.assign(document.createElement("a"), {href, download: "weir-blocks.csv"}).click();
  URL.revokeObjectURL(href);
}
