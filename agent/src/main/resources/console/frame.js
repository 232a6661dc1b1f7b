// What surrounds every view: the header and the banners.

import {signOut} from "./api.js";
import {h} from "./preact.module.js";
import {badge, button} from "./widgets.js";

/** @import {Answer} from "./answer.js" */
/** @import {Status} from "./types.js" */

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
      h("span", {id: "state"}, status && !error ? state(status) : badge("Unknown")),
      button("Sign out", "quiet", () => signOut("")),
    ),
  );
}

/** @param {Answer<Status>} answer */
export function banners({value: status, error}) {
  return h(
    "div",
    {id: "banners", role: "alert"},
    error && banner("bad", "This page could not be updated", [error]),
    status && warnings(status),
  );
}

/** @param {Status} status */
function state(status) {
  if (!status.enabled) {
    return badge("Off", "warn");
  }
  if (degraded(status)) {
    return badge("Degraded", "bad");
  }
  return problemsOf(status).length ? badge("Warning", "warn") : badge("Healthy", "good");
}

/** @param {Status} status */
function degraded(status) {
  return status.degraded || status.nodes.some((node) => node.degraded);
}

/** @param {Status} status */
function problemsOf(status) {
  const elsewhere = status.nodes.flatMap((node) =>
    node.problems
      .filter((problem) => !status.problems.includes(problem))
      .map((problem) => `${node.id}: ${problem}`),
  );
  return [...status.problems, ...elsewhere];
}

/** @param {Status} status */
function warnings(status) {
  const problems = problemsOf(status);
  return [
    degraded(status)
      ? banner("bad", "Weir is degraded", problems)
      : problems.length > 0 && banner("warn", "Something needs your attention", problems),
    !status.enabled && banner("warn", "Limiting is switched off", ["Every call goes through."]),
    !status.log_enabled &&
      banner("warn", "The block log is switched off", ["Rejections are not recorded."]),
  ];
}

/**
 * @param {"warn" | "bad"} tone
 * @param {string} title
 * @param {string[]} lines
 */
function banner(tone, title, lines) {
  const items = lines.map((line) => h("li", {}, line));
  return h("div", {class: `banner ${tone}`}, h("strong", {}, title), h("ul", {}, ...items));
}
