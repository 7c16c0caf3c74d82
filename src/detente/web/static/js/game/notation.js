/** Canonical orders, taken apart and put into words. What is legal is the server's business alone. */

import { embedded, named } from "../dom.js";

/**
 * @type {{names: Record<string, string>, anchors: Record<string, [number, number]>, kinds: Record<string, string>,
 *   colours: Record<string, string>}}
 */
export const atlas = embedded("atlas");

/**
 * An order that can be given on the map.
 * @typedef {object} Order
 * @property {string} text
 * @property {string} origin The province to click first.
 * @property {string} piece Such as "F STP/SC".
 * @property {string} verb H, -, S, C, R, D, B, CE, or a variant's own.
 * @property {string} aided The piece that is supported or convoyed.
 * @property {string} target With its coast.
 * @property {boolean} via
 */

const PLACE = "[A-Z]{3}(?:/[A-Z]{2})?";
const PIECE = `[A-Z]+ ${PLACE}`;
const ORDER = new RegExp(`^(${PIECE}) (?:([SC]) (${PIECE})(?: - (${PLACE}))?|([-R]) (${PLACE})( VIA)?|([A-Z]+))$`);
/** @type {Record<string, string>} */
const COASTS = { NC: "north coast", SC: "south coast", EC: "east coast" };
/** @type {Record<string, [string, string]>} Each verb on a button, and in a sentence. */
const VERBS = {
  "-": ["Move", "→"],
  R: ["Retreat", "retreats to"],
  H: ["Hold", "holds"],
  S: ["Support", "supports"],
  C: ["Convoy", "convoys"],
  D: ["Disband", "disbands"],
  CE: ["Counter-espionage", "hunts spies"],
  CONVERT: ["Convert", "converts to a double"],
};

/** @param {string} piece */
export const placeOf = (piece) => piece.split(" ")[1] ?? "";
/** @param {string} place */
export const provinceOf = (place) => place.slice(0, 3);
/** @param {string} line */
export const firstWord = (line) => line.split(" ")[0];
/** @param {string} verb */
export const verbLabel = (verb) => VERBS[verb]?.[0] ?? named(verb);
/** @param {string} piece */
export const kindName = (piece) => named(atlas.kinds[firstWord(piece)] ?? firstWord(piece));
/** @param {string} place */
export const coastName = (place) => COASTS[place.slice(4)] ?? "";

/** @param {string} place */
export function placeName(place) {
  const name = atlas.names[provinceOf(place)] ?? place;
  return coastName(place) ? `${name} (${coastName(place)})` : name;
}

/** @param {string} piece */
export const pieceName = (piece) => `${kindName(piece)} ${placeName(placeOf(piece))}`;

/**
 * @param {string} text
 * @returns {Order | null}
 */
export function parse(text) {
  const [, piece, aiding, aided = "", aim, going, goal, via, verb] = text.match(ORDER) ?? [];
  const origin = provinceOf(placeOf(piece ?? ""));
  if (!(origin in atlas.names)) return null;
  return { text, origin, piece, verb: aiding ?? going ?? verb, aided, target: aim ?? goal ?? "", via: Boolean(via) };
}

/**
 * What an order has its piece do.
 * @param {Order} order
 */
export function deed({ verb, aided, target, via }) {
  const words = [VERBS[verb]?.[1] ?? verb.toLowerCase()];
  if (aided) words.push(placeName(placeOf(aided)), target && "→");
  return [...words, target && placeName(target), via && "by convoy"].filter(Boolean).join(" ");
}

/**
 * Any order in words.
 * @param {string} text
 */
export function describe(text) {
  const order = parse(text);
  if (order)
    return order.verb === "B" ? `New ${lower(pieceName(order.piece))}` : `${pieceName(order.piece)} ${deed(order)}`;
  return text.replace(/[A-Z]{2,}(\/[A-Z]{2})?/g, (word, _, at) =>
    at && (word.length === 3 || word.includes("/")) ? placeName(word) : named(word),
  );
}

/** @param {string} words */
const lower = (words) => words.charAt(0).toLowerCase() + words.slice(1);

/**
 * The entries of a standing line such as "PREFER FRANCE, ITALY".
 * @param {string[]} orders
 * @param {string} heading
 */
export function entriesOf(orders, heading) {
  const line = orders.find((order) => order.startsWith(`${heading} `));
  return line ? line.slice(heading.length + 1).split(", ") : [];
}

// Some variants have powers of their own, which the site's stylesheet cannot know.
const liveries = new CSSStyleSheet();
for (const [power, colour] of Object.entries(atlas.colours)) {
  liveries.insertRule(`[data-livery="${CSS.escape(power)}"] { --livery: ${colour} }`);
}
document.adoptedStyleSheets = [liveries];
