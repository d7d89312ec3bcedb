// The GM's page as the server draws it: keeping it fresh, and telling the GM things.

import { showChoices } from "./choices.js";
import { fetchPatch } from "./fragments.js";
import { dropRestOfEntry } from "./keyboard-queue.js";
import { updateAndShowLatest } from "./latest-entry.js";
import { morph, parse } from "./morph.js";
import { hasUnansweredWrite, request } from "./server.js";
import { inWords, isTypedIn, purposeOf, takeTyped } from "./values.js";

export const page = document.getElementById("page");
export const toast = document.getElementById("toast");
const TOAST_MS = 7000;
const LOSS_MS = 30000;

/** The latest entry that the page shows. Every write names it, so a stale page is refused. */
export const head = () => Number(page.dataset.head);
export const shown = () => ({ expect: head(), checksum: page.dataset.checksum });

/** Forms whose dice are for what a waiting press will bring: the next person, or a new target. */
export const awaited = new Set();

let running = Promise.resolve();
let waiting = null;

/** One fetch at a time, and at most one more waiting, however fast the news comes. */
export function refresh() {
  waiting ??= running = running.then(() => {
    waiting = null;
    return redraw().catch((error) => say(error.message, "problem"));
  });
  return waiting;
}

async function redraw() {
  const url = location.href;
  const patchPage = await fetchPatch(page, url);
  const begun = [...page.querySelectorAll("form[data-post]")].filter(isTypedIn);
  const aimOf = (form) => [purposeOf(form), ...[...form.querySelectorAll("select")].map((pick) => pick.value)].join();
  const aims = begun.map(aimOf);
  const mayBeRecorded = hasUnansweredWrite(head());
  updateAndShowLatest(page, patchPage);
  begun.forEach((form, nth) => {
    if (!form.isConnected || (aimOf(form) !== aims[nth] && !awaited.has(form))) abandon(form, mayBeRecorded);
  });
  const slider = page.querySelector("#time:not([data-left-alone])");
  if (slider && url === location.href) slider.value = slider.defaultValue;
  showChoices();
  page.querySelectorAll(".popup[open] > div").forEach(load);
  page.dispatchEvent(new Event("redraw"));
}

/** Draws an entry that was made elsewhere. If it is a round, the dice typed for that are dropped. */
export async function refreshAfterExternalEntry() {
  if (hasUnansweredWrite(head())) return refresh(); // the dice stay for the idempotent retry
  const getProgress = () => page.querySelector(".round")?.dataset.progress;
  const progress = getProgress();
  await refresh();
  const form = page.querySelector(".round form");
  if (form && isTypedIn(form) && getProgress() !== progress) abandon(form);
}

/** What was typed was for another roller. So is the rest of it. */
function abandon(form, mayBeRecorded = false) {
  const outcome = mayBeRecorded ? "The log shows whether it is recorded." : "It is not recorded.";
  say(`The table moved on while you typed “${inWords(takeTyped(form))}”. ${outcome}`, "loss");
  if (document.querySelector("dialog[open]")) return;
  document.activeElement.blur();
  dropRestOfEntry();
}

/** Fills an element that the server draws only when it is wanted. */
export async function load(element) {
  try {
    morph(element, parse(await request(element.dataset.loads)).body);
    showChoices();
  } catch (refusal) {
    element.textContent = refusal.message;
  }
}

/** `corrected` stays as it is unless it is given. */
export function travelTo(entry, corrected = new URLSearchParams(location.search).get("corrected")) {
  const past = `/gm?at=${entry}${corrected ? "&corrected=true" : ""}`;
  history.replaceState(null, "", entry && Number(entry) < head() ? past : "/gm");
  refresh();
}

let fading;
const reminderTimes = new Map();

/**
 * A problem stays until the next press. A loss must not be missed, so it stays and what follows is added.
 * Each of `reminders` stays for `TOAST_MS`, however soon the next press comes.
 */
export function say(text, tone = "", reminders = []) {
  const joinLines = (lines) => [...lines, text].filter(Boolean).join("\n");
  if (!toast.hidden && toast.matches(".loss")) return joinLines(reminders) && toast.append(`\n${joinLines(reminders)}`);
  for (const reminder of reminders) reminderTimes.set(reminder, performance.now());
  reminderTimes.forEach((time, reminder) => performance.now() - time > TOAST_MS && reminderTimes.delete(reminder));
  toast.textContent = joinLines(reminderTimes.keys());
  toast.className = `toast ${tone}`;
  toast.hidden = !toast.textContent;
  clearTimeout(fading);
  if (tone !== "problem") fading = setTimeout(hush, tone ? LOSS_MS : TOAST_MS);
}

export function hush() {
  toast.hidden = true;
  reminderTimes.clear();
}

let tasks = 0;

/** Marks the page as busy until `task` is done. */
export async function whileBusy(task) {
  page.setAttribute("aria-busy", ++tasks > 0);
  try {
    return await task;
  } finally {
    page.setAttribute("aria-busy", --tasks > 0);
  }
}
