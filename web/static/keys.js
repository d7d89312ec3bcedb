// What each key does, once `keyboard-queue.js` has let it through.

import { menu, openFirstFound, openMenu } from "./menu.js";
import { acceptFirstProposal } from "./proposals.js";
import { record } from "./recording.js";
import { hush, page, say } from "./screen.js";
import { sheet } from "./sheet.js";

const SHORTCUTS = { n: ".helm .next", r: ".helm .round form" };

addEventListener("keydown", (event) => {
  const { key, target } = event;
  const inABox = target.matches("textarea, input:not([type=checkbox], [type=range])");
  // An empty box for dice takes no letters and has nothing to undo, so there the keys are for play.
  const isWriting = inABox && (target.value || !target.matches("input[data-once]"));
  const command = event.ctrlKey || event.metaKey;

  if (key === "Enter" && event.repeat && !target.matches("textarea")) event.preventDefault();
  else if (menu.open && key === "Enter" && inABox) act(event, openFirstFound);
  else if (sheet.open && command && key === "Enter") act(event, () => target.form?.requestSubmit());
  else if (sheet.open && target.value) moveToNextDie(event);
  else if (menu.open || sheet.open || event.altKey) return;
  else if (key === "Escape") dismiss();
  else if (key === "Enter" && target.matches("[data-signed]")) act(event, () => pressBySign(target));
  else if (isWriting) moveToNextDie(event);
  else if (command && key.toLowerCase() === "z") press(event, `[data-post=${event.shiftKey ? "redo" : "undo"}]`);
  else if (command && key === "y") press(event, "[data-post=redo]");
  else if (command) return;
  else if (key === "/" && page.querySelector("[data-menu]")) act(event, openMenu);
  else if (key === "a" && !target.matches("select")) act(event, () => acceptFirstProposal(event));
  else if (key in SHORTCUTS && !target.matches("select")) press(event, SHORTCUTS[key]);
  else if (/^[vd]$/.test(key) && !target.matches("select")) toggleSwitch(event);
  else if (/^[0-9t]$/.test(key) && !inABox) focusFirstDie(event);
});

function act(event, action) {
  event.preventDefault();
  if (!event.repeat) action();
}

function press(event, selector) {
  const source = page.querySelector(`${selector}:not(:disabled)`);
  act(event, () => source && record(source, source.querySelector(".primary")));
}

function dismiss() {
  page.querySelector(".popup[open]")?.removeAttribute("open");
  hush();
}

const findFirstDie = ({ form }) => form?.querySelector("[data-die]") ?? page.querySelector("[data-keys] [data-die]");

/** After a pick, the dice are for the form that it was made in. */
function focusFirstDie({ key, target }) {
  if (target.matches("select") && key === "t") return;
  findFirstDie(target)?.focus();
}

/** Toggles the checkbox of that key, in the form that the next digit would go to. */
function toggleSwitch(event) {
  const checkbox = findFirstDie(event.target)?.form.querySelector(`[aria-keyshortcuts=${event.key}]`);
  if (checkbox) act(event, () => checkbox.click());
}

/** `5` and `-5` are damage, and `+5` heals. */
function pressBySign(box) {
  if (!box.value.trim()) return;
  const button = box.form.querySelector(`[data-sign="${box.value.trim().startsWith("+") ? "+" : "-"}"]`);
  if (button) record(box.form, button);
  else say("They are past healing.", "problem");
}

/** `14 9 Enter` plays a round, and so does `14 Enter 9 Enter`: half a pair is not sent by mistake. */
function moveToNextDie(event) {
  const group = event.target.closest("fieldset, form");
  const dice = [...(group?.querySelectorAll("[data-die]") ?? [])].filter((die) => !sheet.open || die.closest("fieldset, form") === group);
  const next = dice.includes(event.target) && dice[dice.indexOf(event.target) + 1];
  if (next && (event.key === " " || (event.key === "Enter" && !next.value))) {
    event.preventDefault();
    next.focus();
  }
}
