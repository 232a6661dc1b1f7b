// What surrounds every view: the header and the banners.

import {signOut} from "./api.js";
import {h} from "./preact.module.js";
import {badge, button} from "./widgets.js";

/** @import {Answer} from "./answer.js" */
/** @import {Status} from "./types.js" */
/**
 * @typedef {{tone: string, title: string, lines: string[], output?: string[],
 *   details?: string[]}} Banner
 */

/**
 * @param {Answer<Status>} answer
 * @param {string[]} titles of the views
 * @param {string} current
 */
export function header({value: status, error}, titles, current) {
  const logo = h(
    "svg",
    {viewBox: "0 0 24 24", "aria-hidden": true},
    h("rect", {width: 24, height: 24, rx: 6}),
    h("path", {d: "M4 8h8v8h8"}),
  );
  const links = titles.map((title) =>
    h(
      "a",
      {href: `#${title.toLowerCase()}`, "aria-current": title === current ? "page" : undefined},
      title,
    ),
  );
  return h(
    "header",
    {id: "top"},
    h("span", {class: "brand"}, logo, "Weir ", h("span", {id: "app"}, status?.app)),
    h("nav", {"aria-label": "Pages"}, links),
    h(
      "span",
      {class: "session"},
      status?.role === "viewer" && badge("Read only"),
      h(
        "span",
        {id: "state"},
        status && !error ? badge(status.state.label, status.state.tone) : badge("Unknown"),
      ),
      button("Sign out", "quiet", () => signOut("")),
    ),
  );
}

/** @param {Answer<Status>} answer */
export function banners({value: status, error}) {
  // What the console last said may have stopped being true.
  const title = "This page could not be updated: what happens to calls is unknown";
  const shown = error ? [{tone: "bad", title, lines: [error]}] : status?.banners;
  return h("div", {id: "banners", role: "alert"}, shown?.map(banner));
}

/** @param {Banner} what */
function banner({tone, title, lines, output = [], details = []}) {
  const items = (/** @type {string[]} */ texts) =>
    texts.length > 0 &&
    h(
      "ul",
      {},
      texts.map((text) => h("li", {}, text)),
    );
  return h(
    "div",
    {class: `banner ${tone}`},
    h("strong", {}, title),
    items(lines),
    output.length > 0 && h("pre", {}, output.join("\n")),
    details.length > 0 && h("details", {}, h("summary", {}, "Causes"), items(details)),
  );
}
