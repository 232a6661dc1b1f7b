// Keeps an answer of the API up to date, and says so when it is unknown or old.

import {get, messageOf} from "./api.js";
import {duration} from "./format.js";
import {useEffect, useState} from "./hooks.module.js";
import {Fragment, h} from "./preact.module.js";
import {empty} from "./widgets.js";

/** @import {Child} from "./types.js" */
/**
 * @template Value
 * @typedef {object} Answer
 * @property {Value} [value] the last one that could be read
 * @property {number} time when that was, by the browser's clock
 * @property {string} error why there is no newer one, or nothing
 * @property {boolean} loading whether all of this is about the route before
 */

const REFRESH_MS = 3000;
const SLOW_MS = 5000;

/** Reads again every answer that is on the page. */
export function refresh() {
  dispatchEvent(new Event("refresh"));
}

/**
 * @template Value
 * @param {string} route what follows /api/
 * @param {boolean} [live] whether it is read again unasked
 * @returns {Answer<Value>}
 */
export function useAnswer(route, live = true) {
  const unread = {route: "", time: 0, error: ""};
  const [answer, setAnswer] = useState(unread);
  useEffect(() => {
    let turn = 0;
    let timer = 0;
    async function read() {
      const mine = ++turn;
      const settle = (/** @type {Partial<Answer<Value>>} */ news) =>
        mine === turn &&
        setAnswer((old) => ({...(old.route === route ? old : unread), route, ...news}));
      clearTimeout(timer);
      timer = setTimeout(() => settle({error: "The console is slow to answer."}), SLOW_MS);
      await get(route).then(
        (value) => settle({value, time: Date.now(), error: ""}),
        (error) => settle({error: messageOf(error)}),
      );
      if (mine === turn) {
        clearTimeout(timer);
        timer = setTimeout(poll, REFRESH_MS);
      }
    }
    const poll = () => live && !document.hidden && read();
    addEventListener("refresh", read);
    addEventListener("visibilitychange", poll);
    read();
    return () => {
      turn++;
      clearTimeout(timer);
      removeEventListener("refresh", read);
      removeEventListener("visibilitychange", poll);
    };
  }, [route, live]);
  return {...answer, loading: answer.route !== route};
}

/**
 * Draws the answer's value, so that nothing is ever drawn from one that is unknown.
 * @template Value
 * @param {Answer<Value>} answer
 * @param {(value: Value) => Child} draw
 */
export function known({value, time, error, loading}, draw) {
  if (value === undefined) {
    return empty(error && !loading ? `Unknown. ${error}` : "Loading…");
  }
  return h(
    Fragment,
    {},
    error && h("p", {class: "age"}, "This is ", h(Age, {time}), ` old. ${error}`),
    h("div", {class: error || loading ? "old" : "", "aria-busy": loading}, draw(value)),
  );
}

/** @param {{time: number}} props by the browser's clock */
export function Age({time}) {
  const [now, setNow] = useState(Date.now);
  useEffect(() => {
    const timer = setInterval(() => setNow(Date.now()), 1000);
    return () => clearInterval(timer);
  }, []);
  return duration(Math.max(0, now - time) / 1000);
}
