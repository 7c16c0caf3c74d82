/** Requests go one after another, so that orders arrive as they were given and no old answer covers a new one. */

import { ApiError } from "../api.js";
import { toast } from "../widgets.js";

/** @type {Promise<unknown>} */
let last = Promise.resolve();
let waiting = 0;

/**
 * @template T
 * @param {() => Promise<T>} task
 * @returns {Promise<T>}
 */
export function inTurn(task) {
  waiting += 1;
  document.body.dataset.busy = "true";
  const done = last.then(task).finally(() => {
    waiting -= 1;
    document.body.dataset.busy = String(waiting > 0);
  });
  last = done.catch(() => {});
  return done;
}

/**
 * Tell the user of a refusal. Any other error is a fault, and goes on.
 * @param {unknown} error
 */
export function excuse(error) {
  if (!(error instanceof ApiError)) throw error;
  toast(error.message, "bad");
  return null;
}

/** @type {Promise<unknown>} */
let pressed = Promise.resolve();
addEventListener("pointerdown", () => {
  pressed = new Promise((resolve) => {
    addEventListener("pointerup", () => setTimeout(resolve), { once: true });
    // A menu or a scroll keeps the pointer to itself.
    setTimeout(resolve, 600);
  });
});

/** Wait for a click that is half made, since it would be lost if its button were redrawn. */
export const clickEnded = () => pressed;
