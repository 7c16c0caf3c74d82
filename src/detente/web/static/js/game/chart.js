/** The count of centres over the years, and the variant's own standings. */

import { el, named, shape } from "../dom.js";
import { powerTag } from "../widgets.js";
import { atlas } from "./notation.js";

/** @typedef {{year: number, centers: Record<string, number>}} Year */

const [WIDTH, HEIGHT, LEFT, RIGHT, TOP, BOTTOM] = [380, 230, 26, 78, 12, 26];
const LABEL_HEIGHT = 13;

/**
 * @param {Year[]} years
 * @param {string[]} powers The largest first.
 */
function chart(years, powers) {
  const step = Math.ceil(Math.max(6, ...years.flatMap(({ centers }) => Object.values(centers))) / 6);
  /** @param {number} number */
  const x = (number) => LEFT + ((WIDTH - LEFT - RIGHT) * number) / (years.length - 1);
  /** @param {number} count */
  const y = (count) => HEIGHT - BOTTOM - ((HEIGHT - TOP - BOTTOM) * count) / (6 * step);
  const grid = [0, 1, 2, 3, 4, 5, 6].flatMap((line) => [
    shape("path", { class: "grid", d: `M${LEFT} ${y(line * step)}H${WIDTH - RIGHT}` }),
    shape("text", { x: LEFT - 8, y: y(line * step) + 4, "text-anchor": "end" }, line * step),
  ]);
  const dates = years.map(
    ({ year }, number) =>
      number % Math.ceil(years.length / 6) === 0 &&
      shape("text", { x: x(number), y: HEIGHT - 6, "text-anchor": "middle" }, number ? year : "Start"),
  );
  let labelled = 0;
  const lines = powers.flatMap((power, rank) => {
    // Level powers run side by side, so that none hides another.
    const shift = (rank - powers.length / 2) * 1.2;
    const known = years.flatMap(({ centers }, number) =>
      power in centers ? [[x(number), y(centers[power]) + shift]] : [],
    );
    const lowest = HEIGHT - (powers.length - rank) * LABEL_HEIGHT;
    labelled = Math.min(Math.max(known[known.length - 1][1] + 4, labelled + LABEL_HEIGHT), lowest);
    const colour = atlas.colours[power];
    return [
      shape("polyline", { class: "casing", points: known.join(" ") }),
      shape("polyline", { points: known.join(" "), stroke: colour }),
      shape("circle", { cx: WIDTH - RIGHT + 12, cy: labelled - 4, r: 3.5, fill: colour }),
      shape("text", { class: "name", x: WIDTH - RIGHT + 20, y: labelled }, named(power)),
    ];
  });
  const about = { role: "img", "aria-label": "Centres by year. The table below has the figures." };
  return shape("svg", { class: "chart", viewBox: `0 0 ${WIDTH} ${HEIGHT}`, ...about }, grid, dates, lines);
}

/**
 * @param {Year[]} years
 * @param {import("../types.js").Board["standings"]} standings
 */
export function centres(years, standings) {
  const latest = years[years.length - 1].centers;
  const powers = [...new Set(years.flatMap(({ centers }) => Object.keys(centers)))];
  powers.sort((one, other) => (latest[other] ?? 0) - (latest[one] ?? 0));
  const head = years.map(({ year }, number) => el("th", { class: "number" }, number ? year : "Start"));
  const rows = powers.map((power) =>
    el(
      "tr",
      {},
      el("th", { scope: "row" }, powerTag(power)),
      years.map(({ centers }) => el("td", { class: "number" }, centers[power] ?? "?")),
    ),
  );
  const table = el(
    "table",
    { class: "small" },
    el("thead", {}, el("tr", {}, el("th", {}, "Power"), head)),
    el("tbody", {}, rows),
  );
  return [
    el("h2", {}, "Supply centres"),
    powers.length > 0 && years.length > 1 && chart(years, powers),
    powers.length
      ? el("div", { class: "scroll", tabindex: 0, role: "group", "aria-label": "Centres by year" }, table)
      : el("p", { class: "muted" }, "The fog hides the count."),
    ...standings.flatMap(({ title, rows }) => [
      el("h2", {}, title),
      el(
        "dl",
        { class: "facts" },
        rows.flatMap(([name, value]) => [el("dt", {}, named(name)), el("dd", {}, value)]),
      ),
    ]),
  ];
}
