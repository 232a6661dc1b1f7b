// A chart over time, which follows the page's width and colours.

import {count, instant} from "./format.js";
import {useLayoutEffect, useRef} from "./hooks.module.js";
import {h} from "./preact.module.js";
import uPlot from "./uPlot.esm.js";

const HEIGHT = 220;
const DAY_SECONDS = 86_400;

/**
 * @param {object} props
 * @param {string} props.description for those who cannot see it
 * @param {Record<string, string>} props.tones each series' label, and the name of its colour
 * @param {string | null} props.timeZone of the times; null draws a bar for each day, at midnight UTC
 * @param {string[]} props.times
 * @param {(number | null)[][]} props.series null leaves a gap
 */
export function Chart({description, tones, timeZone, times, series}) {
  const element = useRef(/** @type {HTMLDivElement | null} */ (null));
  const shown = useRef(/** @type {uPlot | null} */ (null));
  useLayoutEffect(() => {
    const parent = /** @type {HTMLDivElement} */ (element.current);
    const plot = (shown.current = new uPlot(options(tones, timeZone), undefined, parent));
    const scheme = matchMedia("(prefers-color-scheme: dark)");
    scheme.onchange = () => plot.redraw();
    // A finger makes no mouse events while it moves.
    plot.over.onpointerdown = plot.over.onpointermove = ({offsetX, offsetY}) =>
      plot.setCursor({left: offsetX, top: offsetY});
    const observer = new ResizeObserver(([{contentRect}]) =>
      plot.setSize({width: contentRect.width, height: HEIGHT}),
    );
    observer.observe(parent);
    return () => {
      observer.disconnect();
      scheme.onchange = null;
      plot.destroy();
    };
  }, [timeZone]);
  useLayoutEffect(() => {
    shown.current?.setData([times.map((time) => Date.parse(time) / 1000), ...series]);
  });
  return h("div", {ref: element, class: "chart", role: "img", "aria-label": description});
}

/**
 * @param {Record<string, string>} tones
 * @param {string | null} timeZone
 * @returns {uPlot.Options}
 */
function options(tones, timeZone) {
  const daily = timeZone === null;
  const dates = new Intl.DateTimeFormat("en-GB", {day: "numeric", month: "short", timeZone: "UTC"});
  const tick = (/** @type {number} */ time) =>
    daily ? dates.format(time) : instant(time, timeZone).slice(11, 16);
  const when = (/** @type {number | null} */ seconds) =>
    seconds === null ? "" : tick(seconds * 1000);
  const axis = {stroke: () => colour("muted"), font: "12px system-ui", ticks: {show: false}};
  const series = Object.entries(tones).map(([label, tone], index) => ({
    label,
    stroke: () => colour(tone),
    fill: () => `color-mix(in srgb, ${colour(tone)} ${daily ? 85 : 12}%, transparent)`,
    width: daily ? 0 : 2,
    value: legend((value) => (value === null ? "–" : count(value))),
    points: {show: false},
    paths: daily ? uPlot.paths.bars?.({size: [0.35, 36], align: index ? 1 : -1}) : undefined,
  }));
  const margin = daily ? DAY_SECONDS / 2 : 0;
  return {
    width: 0,
    height: HEIGHT,
    legend: {markers: {width: 2}},
    cursor: {y: false, drag: {x: false}},
    scales: {
      x: {time: false, range: (_, min, max) => [min - margin, max + margin]},
      y: {range: (_, __, max) => [0, Math.max(4, max * 1.1)]},
    },
    axes: [
      {
        ...axis,
        size: 30,
        space: daily ? 56 : 80,
        grid: {show: false},
        incrs: daily
          ? [1, 2, 7, 14, 28, 91, 364, 3640].map((days) => days * DAY_SECONDS)
          : [60, 300, 600, 1200, 3600],
        values: (_, splits) => splits.map(when),
      },
      {
        ...axis,
        size: 60,
        grid: {stroke: () => colour("line"), width: 1},
        values: (_, splits) => splits.map((split) => (Number.isInteger(split) ? count(split) : "")),
      },
    ],
    series: [{label: daily ? "Day" : "Time", value: legend(when)}, ...series],
  };
}

/**
 * Shows the value under the pointer, or else the latest.
 * @param {(value: number | null) => string} format
 * @returns {uPlot.Series.Value}
 */
function legend(format) {
  return ({data}, _, series, index) => format(data[series]?.[index ?? data[0].length - 1] ?? null);
}

/** @param {string} name */
function colour(name) {
  return getComputedStyle(document.documentElement).getPropertyValue(`--${name}`);
}
