/** A control for each kind of order. Each shows itself when the seat's legal orders call for it. */

import { counted, el, iconButton, listed, named } from "../dom.js";
import { powerTag } from "../widgets.js";
import { deed, describe, entriesOf, firstWord, parse, pieceName, placeName, placeOf, provinceOf } from "./notation.js";
import { menu } from "./picker.js";

/**
 * @import { Send, Sheet } from "../types.js"
 * @import { Picker } from "./picker.js"
 * @import { Child } from "../dom.js"
 * @typedef {{sheet: Sheet, send: Send, picker: Picker, unfolded: Map<string, boolean>}} Desk Its sheet is the latest.
 */

/** The first words of the orders that have a control of their own. */
const KNOWN = ["PREFER", "BID", "HOMES", "NUKE", "ALLIANCE", "WAIVE"];
const MOST_HOMES = 3;

/** @param {string[]} lines @param {string} word */
const starting = (lines, word) => lines.filter((line) => firstWord(line) === word);
/** @param {Sheet} sheet */
const open = (sheet) => sheet.legal_orders.filter((line) => !(line in sheet.barred));
/** @param {Child} heading @param {(Child | Child[])[]} content */
const group = (heading, ...content) => el("div", { class: "stack tight" }, el("h2", {}, heading), ...content);
/** @param {string} words */
const aside = (words) => el("p", { class: "muted small" }, words);
/** @param {Sheet} sheet */
const inPlay = (sheet) => sheet.letter === "M" || sheet.letter === "R";

/**
 * A part that folds away, and stays as the user left it.
 * @param {Desk} desk
 * @param {string} key
 * @param {boolean} unfolded
 * @param {Child[]} summary
 * @param {(Child | Child[])[]} content
 */
function fold(desk, key, unfolded, summary, ...content) {
  const onclick = () => desk.unfolded.set(key, !details.open);
  /** @type {HTMLDetailsElement} */
  const details = el(
    "details",
    { open: desk.unfolded.get(key) ?? unfolded },
    el("summary", { "data-key": key, onclick }, summary),
    el("div", { class: "stack tight" }, ...content),
  );
  return details;
}

/**
 * @param {Desk} desk
 * @param {Child} content
 * @param {string} [order] The standing order, which the row can withdraw.
 */
function row(desk, content, order) {
  const doubts = desk.sheet.doubts.filter(([line]) => line === order);
  return el(
    "li",
    { "data-standing": order },
    content,
    order && iconButton("cross", `Withdraw ${describe(order)}`, () => desk.send([`CANCEL ${order}`])),
    [...new Set(doubts.map(([, doubt]) => doubt))].map((doubt) => el("p", { class: "doubt small" }, doubt)),
  );
}

/** @param {Desk} desk @param {string[]} orders */
function standing(desk, orders) {
  const rows = orders.map((order) => row(desk, el("span", { class: "line" }, describe(order)), order));
  return rows.length > 0 && el("ul", { class: "orders plain" }, rows);
}

/**
 * Units and spies, a row each: twins have two.
 * @param {Desk} desk
 */
function pieces(desk) {
  const { sheet } = desk;
  if (!inPlay(sheet)) return [];
  const { state } = sheet;
  const movable = new Set(sheet.legal_orders.map((line) => parse(line)?.piece));
  const unmatched = sheet.orders.flatMap((line) => parse(line) ?? []).filter((order) => order.verb !== "B");
  return sheet.powers.map((power) => {
    const spies = sheet.letter === "M" ? (state.spies?.[power] ?? []).map((place) => `SPY ${place}`) : [];
    const units = (sheet.letter === "R" ? state.dislodged : state.units)[power] ?? [];
    const own = [...units, ...spies].filter((piece) => movable.has(piece));
    const before = unmatched.length;
    const rows = own.map((piece, number) => {
      const at = unmatched.findIndex((order) => order.piece === piece);
      const [order] = at < 0 ? [] : unmatched.splice(at, 1);
      const key = `${power} ${number}`;
      const replacing = own.indexOf(piece) === own.lastIndexOf(piece) ? undefined : order?.text;
      const onclick = () => desk.picker.start({ origin: provinceOf(placeOf(piece)), actor: piece, replacing }, key);
      const words = el("span", { class: order ? "" : "muted" }, order ? deed(order) : "no order");
      return row(
        desk,
        el("button", { class: "line quiet", "data-key": key, onclick }, el("strong", {}, pieceName(piece)), " ", words),
        order?.text,
      );
    });
    if (!rows.length) return null;
    const list = el("ul", { class: "orders plain" }, rows);
    if (state.control[sheet.seat]?.includes(power)) return group(powerTag(power), list);
    const wanted = unmatched.length < before || Number(entriesOf(sheet.orders, `BID ${power}`)[0]) > 0;
    return fold(
      desk,
      power,
      wanted,
      [powerTag(power), el("span", { class: "muted small" }, " if your bid wins")],
      list,
    );
  });
}

/**
 * Builds, removals, conversions, placement and new spies.
 * @param {Desk} desk
 */
function sites(desk) {
  const { sheet, picker } = desk;
  /** @param {string[]} lines */
  const fitting = (lines) =>
    lines.flatMap((line) => parse(line) ?? []).filter(({ verb }) => verb === "B" || !inPlay(sheet));
  const given = [...fitting(sheet.orders).map(({ text }) => text), ...starting(sheet.orders, "WAIVE")];
  const waivers = starting(open(sheet), "WAIVE");
  const offered = fitting(open(sheet)).filter(
    ({ text, verb }) => verb !== "D" || !given.includes(text) || sheet.missing.length,
  );
  if (!given.length && !offered.length && !waivers.length) return null;
  const spies = [...offered.map(({ text }) => text), ...given].every((line) => firstWord(line) === "SPY");
  const places = [...new Set(offered.map(({ origin }) => origin))];
  places.sort((one, other) => placeName(one).localeCompare(placeName(other)));
  /** @param {string} origin @param {string} key */
  const start = (origin, key) => picker.start({ origin, actor: spies ? "" : undefined }, key);
  /** @param {string} origin */
  const label = (origin) => {
    const here = offered.filter((order) => order.origin === origin);
    return here.every(({ verb }) => verb === "D") ? `Disband ${placeName(origin)}` : placeName(origin);
  };
  const buttons =
    places.length > 20
      ? menu(
          "Place",
          places.map((place) => [place, label(place)]),
          "Choose",
          (place) => start(place, "Place"),
        )
      : el(
          "div",
          { class: "row" },
          places.map((place) =>
            el(
              "button",
              { class: "small", "data-key": `at ${place}`, onclick: () => start(place, `at ${place}`) },
              label(place),
            ),
          ),
          waivers.map((line) =>
            el("button", { class: "small", "data-key": line, onclick: () => desk.send([line]) }, describe(line)),
          ),
        );
  const heading = spies ? "New spies" : sheet.letter === "A" ? "Builds and removals" : "Placement";
  return group(heading, standing(desk, given), buttons);
}

/** @param {Desk} desk */
function nukes(desk) {
  if (!starting(desk.sheet.legal_orders, "NUKE").length) return null;
  const left = () => (desk.sheet.nukes ? counted(desk.sheet.nukes, "nuke") : "nukes");
  const aiming = () => ({
    title: `Aim ${left()}`,
    question: "Strike where? Choose here or on the map.",
    places: starting(open(desk.sheet), "NUKE").map(placeOf),
    pick: (/** @type {string} */ province) => void desk.send([`NUKE ${province}`]),
  });
  const aim = el("button", { "data-key": "nukes", onclick: () => desk.picker.aim(aiming, "nukes") }, aiming().title);
  return group(
    "Nukes",
    standing(desk, starting(desk.sheet.orders, "NUKE")),
    aiming().places.length > 0 && el("div", {}, aim),
  );
}

/**
 * Buttons that put entries on a line, in the order of the clicks, and take them off again.
 * @param {Desk} desk
 * @param {string} heading
 * @param {string[]} entries
 * @param {number} most
 */
function sequence(desk, heading, entries, most = Number.POSITIVE_INFINITY) {
  const chosen = entriesOf(desk.sheet.orders, heading);
  /** @param {string} entry */
  const toggled = (entry) => {
    const before = entriesOf(desk.sheet.orders, heading);
    const after = before.includes(entry) ? before.filter((one) => one !== entry) : [...before, entry];
    return [after.length ? `${heading} ${after.join(", ")}` : `CANCEL ${heading} ${before.join(", ")}`];
  };
  const buttons = [...new Set([...entries, ...chosen])].map((entry) => {
    const place = chosen.indexOf(entry) + 1;
    const state = { "aria-pressed": String(place > 0), disabled: !place && chosen.length >= most };
    const onclick = () => desk.send(() => toggled(entry));
    return el(
      "button",
      { class: "small", "data-key": heading + entry, onclick, ...state },
      place > 0 && heading.endsWith(":") && `${place}. `,
      entryName(entry),
    );
  });
  const doubts = desk.sheet.doubts.filter(([line]) => line.startsWith(heading));
  return [
    el("div", { class: "row", "data-list": heading }, buttons),
    ...doubts.map(([, doubt]) => el("p", { class: "doubt small" }, doubt)),
  ];
}

/** @param {string} entry */
function entryName(entry) {
  if (entry === "D") return "Disband";
  if (entry === "WAIVE") return "Waive the rest";
  if (entry.endsWith(" CONVERT")) return `Convert ${pieceName(entry)}`;
  return entry.includes(" ") ? pieceName(entry) : placeName(entry);
}

/** @param {Desk} desk */
function homes(desk) {
  const centres = starting(desk.sheet.legal_orders, "HOMES").map(placeOf);
  const about = aside(`Choose up to ${MOST_HOMES} of your centres. They are your homes for good.`);
  return centres.length > 0 && group("Homes", about, sequence(desk, "HOMES", centres, MOST_HOMES));
}

/** @param {Desk} desk */
function alliance(desk) {
  const claims = starting(desk.sheet.legal_orders, "ALLIANCE");
  const given = starting(desk.sheet.orders, "ALLIANCE");
  if (!claims.length) return null;
  return fold(
    desk,
    "alliance",
    given.length > 0,
    ["Claim an allied victory"],
    aside("The claim is secret, and holds only if every member makes the same one."),
    standing(desk, given),
    menu(
      "Allies",
      claims.map((line) => [line, listed(entriesOf([line], "ALLIANCE").map(named))]),
      "Claim",
      (line) => desk.send([line]),
    ),
  );
}

/** @param {Desk} desk */
function lists(desk) {
  const { sheet } = desk;
  const parts = Object.entries(sheet.lists).map(([heading, entries]) => {
    const label = heading.startsWith("RETREAT") ? `Retreat from ${placeName(placeOf(heading))}` : named(heading);
    const chosen = entriesOf(sheet.orders, `${heading}:`).map(entryName).join(", ");
    const summary = [label, chosen && el("span", { class: "muted" }, `: ${chosen}`)];
    return fold(desk, heading, false, summary, sequence(desk, `${heading}:`, entries));
  });
  const about = aside("Choose entries in the order that you would like them. The first that can apply is used.");
  const heading = "BUILDS" in sheet.lists ? "Retreats and builds in advance" : "Retreats in advance";
  const urgent = Boolean(sheet.conditional);
  const warning = el("p", { class: "doubt small" }, "In this game you will not be asked later.");
  const used = sheet.orders.some((line) => line.split(":")[0] in sheet.lists);
  return (
    parts.length > 0 &&
    fold(desk, "lists", used || urgent, [heading], about, urgent && warning, el("div", { class: "lists" }, parts))
  );
}

/**
 * Whatever has no control of its own, such as a plug-in's orders.
 * @param {Desk} desk
 */
function others(desk) {
  const { sheet } = desk;
  /** @param {string} line */
  const unknown = (line) =>
    !parse(line) &&
    !KNOWN.includes(firstWord(line)) &&
    !(line.split(":")[0] in sheet.lists) &&
    !sheet.votes.includes(line);
  const offered = open(sheet).filter(unknown);
  const given = sheet.orders.filter(unknown);
  if (!offered.length && !given.length) return null;
  /** @type {[string, string][]} */
  const entries = offered.map((line) => [line, describe(line)]);
  return group(
    "Other orders",
    standing(desk, given),
    offered.length > 0 && menu("Order", entries, "Add", (line) => desk.send([line])),
  );
}

/** @param {Desk} desk */
export function controls(desk) {
  return [homes(desk), ...pieces(desk), sites(desk), nukes(desk), others(desk), alliance(desk), lists(desk)];
}
