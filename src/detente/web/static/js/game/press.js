/** Messages, by conversation. */

import { seatName, seatTag } from "../about.js";
import { freshKey, get, post } from "../api.js";
import { el, fill, find, listed } from "../dom.js";
import { when } from "../time.js";
import { ask, button, onSubmit } from "../widgets.js";

/**
 * @import { Game } from "../types.js"
 * @typedef {{number: number, sender: string, to: string[], text: string, phase: string, at: string}} Message
 */

const PAGE = 500;
/** A conversation is named by the other seats in it, joined by commas; this one is with everyone. */
const PUBLIC = "";

export class Press {
  /** @type {Message[]} */
  #messages = [];
  #thread = PUBLIC;
  /** @type {Map<string, string>} A draft stays with its conversation, so that it cannot go to the wrong seat. */
  #drafts = new Map();
  /** @type {Record<string, number>} The last message read in each conversation. */
  #read;
  #key = freshKey();
  #box = find("#write textarea", HTMLTextAreaElement);
  #game;

  /**
   * @param {Game} game
   * @param {() => Promise<unknown>} sent
   */
  constructor(game, sent) {
    this.#game = game;
    this.#read = JSON.parse(localStorage.getItem(this.#storage) ?? "{}");
    const form = find("#write", HTMLFormElement);
    onSubmit(form, async () => {
      const [text, thread] = [this.#box.value, this.#thread];
      await post(`/api/games/${game.id}/press`, { text, to: thread ? thread.split(",") : [], key: this.#key });
      this.#key = freshKey();
      this.#drafts.delete(thread);
      if (this.#box.value === text) this.#box.value = "";
      await sent();
    });
    this.#box.addEventListener("input", () => {
      this.#key = freshKey();
    });
  }

  get #storage() {
    return `read ${this.#game.id} ${this.#game.you.seat}`;
  }

  get #others() {
    return this.#game.seats.map(({ seat }) => seat).filter((seat) => seat !== this.#game.you.seat);
  }

  /** @param {Game} game */
  async update(game) {
    if (game.you.seat !== this.#game.you.seat) {
      this.#messages = [];
      this.#turnTo(PUBLIC);
    }
    find("#write", HTMLElement).hidden = !game.you.seat;
    this.#game = game;
    for (let more = game.press !== "none"; more; ) {
      /** @type {Message[]} */
      const page = await get(`/api/games/${game.id}/press?after=${this.#messages.length}`);
      this.#messages.push(...page);
      more = page.length === PAGE;
    }
    this.draw();
  }

  /** @param {Message} message */
  #threadOf({ sender, to }) {
    return to.length ? String(this.#others.filter((seat) => seat === sender || to.includes(seat))) : PUBLIC;
  }

  /** @param {string} thread */
  #name(thread) {
    return thread ? listed(thread.split(",").map((seat) => seatName(this.#game, seat))) : "Everyone";
  }

  /** @param {string} thread */
  #turnTo(thread) {
    this.#drafts.set(this.#thread, this.#box.value);
    this.#thread = thread;
    this.#box.value = this.#drafts.get(thread) ?? "";
    this.#key = freshKey();
    fill(find("#messages", HTMLElement));
    this.draw();
  }

  async #newGroup() {
    const boxes = this.#others.map((value) => el("input", { type: "checkbox", value }));
    const labels = boxes.map((box) => el("label", { class: "check" }, box, seatTag(this.#game, box.value)));
    if (!(await ask("Write to a group", el("div", { class: "stack tight" }, labels), "Write"))) return;
    const members = boxes.filter((box) => box.checked).map((box) => box.value);
    if (members.length) this.#turnTo(String(members));
  }

  draw() {
    const game = this.#game;
    const shown = this.#messages.filter((message) => this.#threadOf(message) === this.#thread);
    if (!find("#press", HTMLElement).hidden && shown.length) {
      this.#read[this.#thread] = shown[shown.length - 1].number;
      localStorage.setItem(this.#storage, JSON.stringify(this.#read));
    }
    const unread = this.#messages
      .filter(
        (message) => message.sender !== game.you.seat && message.number > (this.#read[this.#threadOf(message)] ?? 0),
      )
      .map((message) => this.#threadOf(message));
    /** @param {number} count */
    const badge = (count) =>
      count > 0 && el("span", { class: "unread" }, count, el("span", { class: "unseen" }, " unread"));
    fill(find("#press-tab", HTMLElement), "Press", badge(unread.length));

    const isPrivate = game.press === "private" && game.you.seat;
    const threads = new Set([
      PUBLIC,
      ...(isPrivate ? this.#others : []),
      ...this.#messages.map((one) => this.#threadOf(one)),
      this.#thread,
    ]);
    const buttons = [...threads].map((thread) => {
      const state = { "aria-pressed": String(thread === this.#thread), "data-key": `with ${thread}` };
      const count = unread.filter((one) => one === thread).length;
      return el(
        "button",
        { class: "small", onclick: () => this.#turnTo(thread), ...state },
        this.#name(thread),
        badge(count),
      );
    });
    const grouping =
      isPrivate && this.#others.length > 1 && button("New group", () => this.#newGroup(), { class: "small quiet" });
    fill(find("#threads", HTMLElement), buttons, grouping);
    find("#addressee", HTMLElement).textContent = this.#thread
      ? `In private to ${this.#name(this.#thread)}`
      : "To everyone";

    // Only what is new is added, so that a screen reader reads only that.
    const log = find("#messages", HTMLElement);
    const fresh = shown
      .slice(log.childElementCount)
      .map(({ sender, text, at }) =>
        el(
          "div",
          { class: sender === game.you.seat ? "message own" : "message" },
          el(
            "p",
            { class: "small" },
            el("strong", {}, seatTag(game, sender)),
            " ",
            el("span", { class: "muted" }, when(at)),
          ),
          el("p", { class: "said" }, text),
        ),
      );
    log.append(...fresh);
    if (fresh.length || !log.scrollTop) log.scrollTop = log.scrollHeight;
  }
}
