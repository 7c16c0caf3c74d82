/** The player's own page. */

import { api, post } from "../api.js";
import { el, fill, find } from "../dom.js";
import { ask, attempt, copyBox, linkBox, onSubmit } from "../widgets.js";

/**
 * @param {string} selector
 * @param {(pressed: HTMLButtonElement) => unknown} action
 */
function onPress(selector, action) {
  const pressed = find(selector, HTMLButtonElement);
  pressed.addEventListener("click", () => attempt(pressed, () => action(pressed)));
}

const shownOnce = () => el("p", { class: "muted small" }, "Keep it safe: it is shown only this once.");

onPress("#make-link", async (pressed) => {
  const warning = "The old link will stop working, and your other devices and programs will be signed out.";
  if ("replaces" in pressed.dataset && !(await ask("Replace your link?", warning, "Replace it"))) return;
  fill(find("#link", HTMLElement), linkBox("Your private link", await post("/api/me/link")), shownOnce());
  pressed.dataset.replaces = "";
  pressed.textContent = "Replace my private link";
});

onPress("#make-token", async () => {
  fill(find("#token", HTMLElement), copyBox("Your token", (await post("/api/me/token")).token), shownOnce());
});

onPress("#sign-out", async () => {
  if (!(await ask("Sign out?", "You will need your private link to get back to your games.", "Sign out"))) return;
  await api("DELETE", "/api/session");
  location.assign("/");
});

onSubmit(find("#rename", HTMLFormElement), async ({ name }) => {
  await api("PATCH", "/api/me", { name });
  location.reload();
});
