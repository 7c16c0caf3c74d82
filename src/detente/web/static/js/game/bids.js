/** The control for bids, with what there is to spend in view. */

import { counted, el, iconButton, named } from "../dom.js";
import { powerTag } from "../widgets.js";

/**
 * @import { Send, Sheet } from "../types.js"
 * @typedef {{power: string, amount: number, input: HTMLInputElement, less: Element, more: Element}} Row
 */

/** @param {string[]} lines */
function bidsIn(lines) {
  const bids = lines.filter((line) => line.startsWith("BID ")).map((line) => line.split(" "));
  return bids.map(([, power, amount]) => ({ power, amount: Number(amount) }));
}

/**
 * It is made once a phase, so that an update cannot disturb a number that is being typed.
 * @param {Sheet} first
 * @param {Send} send
 */
export function bidding(first, send) {
  const legal = bidsIn(first.legal_orders);
  if (!legal.length) return null;
  const budget = Math.max(...legal.map(({ amount }) => amount));
  // Credits may be overbid, at a risk; points may not.
  const credits = Boolean(first.state.credits);
  const meter = el("progress", { max: budget || 1, "aria-label": "Spent" });
  const total = el("p", { role: "status" });
  const risk = el("p", { class: "note warn small" }, "If your winning bids pass your reserve, you lose it all.");
  let sheet = first;
  let unsaved = 0;

  const rows = [...new Set(legal.map(({ power }) => power))].map((power) => {
    const name = named(power);
    const input = el("input", { type: "number", min: 0, inputmode: "numeric", "aria-label": `Bid for ${name}` });
    /** @type {Row} */
    const row = {
      power,
      input,
      amount: 0,
      less: iconButton("minus", `Bid less for ${name}`, () => bid(row, row.amount - 1), { class: "icon" }),
      more: iconButton("plus", `Bid more for ${name}`, () => bid(row, row.amount + 1), { class: "icon" }),
    };
    input.addEventListener("focus", () => input.select());
    input.addEventListener("change", () => bid(row, Math.floor(input.valueAsNumber) || 0));
    return row;
  });
  const spent = () => rows.reduce((sum, row) => sum + row.amount, 0);

  function tally() {
    meter.value = spent();
    risk.hidden = spent() <= budget;
    total.textContent = `${spent()} of ${counted(budget, credits ? "credit" : "point")} bid`;
  }

  /**
   * @param {Row} row
   * @param {number} wanted
   */
  async function bid(row, wanted) {
    const amount = Math.max(0, credits ? wanted : Math.min(wanted, budget - spent() + row.amount));
    row.input.value = String(amount);
    if (amount === row.amount) return;
    row.amount = amount;
    tally();
    unsaved += 1;
    await send([`BID ${row.power} ${amount}`]);
    unsaved -= 1;
    update(sheet);
  }

  /** @param {Sheet} now */
  function update(now) {
    sheet = now;
    if (unsaved) return;
    for (const row of rows) {
      const amount = bidsIn(now.orders).find(({ power }) => power === row.power)?.amount ?? 0;
      if (amount !== row.amount || row.input !== document.activeElement) row.input.value = String(amount);
      row.amount = amount;
    }
    tally();
  }

  /** @param {string} power */
  const strength = (power) => (first.visible ? "" : counted(first.state.centers[power]?.length ?? 0, "centre"));
  const element = el(
    "div",
    { class: "stack tight" },
    el("div", { class: "row spread" }, el("h2", {}, "Bids"), total),
    meter,
    !credits && el("p", { class: "muted small" }, "Order any neutral’s units below: the higher bidder’s orders count."),
    rows.map(({ power, less, input, more }) =>
      el(
        "div",
        { class: "row bid" },
        powerTag(power),
        el("span", { class: "muted small grow" }, strength(power)),
        less,
        input,
        more,
      ),
    ),
    risk,
  );
  return { element, update };
}
