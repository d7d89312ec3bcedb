// What the GM's clicks do. The `data-` attributes in the templates say which is which.

import { remember, showChoices } from "./choices.js";
import { pressesIn } from "./doubles.js";
import { holdKeys } from "./keyboard-queue.js";
import "./keys.js";
import { follow } from "./live.js";
import { menu, openMenu } from "./menu.js";
import { followProposals } from "./proposals.js";
import { allRecorded, isRecording, record } from "./recording.js";
import { head, hush, load, page, refresh, refreshAfterExternalEntry, toast, travelTo, whileBusy } from "./screen.js";
import { request, withCampaign } from "./server.js";
import { copyMessage, downloadExport } from "./sharing.js";
import { openSheet, redrawSheet, sheet, showPreview, showProblem } from "./sheet.js";
import { findTypedDiceForm, valuesOf } from "./values.js";

const POPUP_MARGIN_PX = 8;

addEventListener("click", (event) => {
  const button = event.target.closest("button");
  for (const popup of page.querySelectorAll(".popup[open]")) {
    if (button || !popup.contains(event.target)) popup.open = false;
  }
  if (event.target === toast) {
    pressesIn(event, toast); // so that a double tap's second half does not press what was under it
    hush();
  }
  if (!button) return;
  const data = button.dataset;
  const presses = pressesIn(event, button);
  if (!presses && (data.post || button.type === "submit")) event.preventDefault();
  else if (data.post) for (let nth = 0; nth < presses; nth++) record(button);
  else if (data.form) openForm(button);
  else if (data.expands) holdKeys(whileBusy(expandBattery(data.expands)));
  else if ("at" in data) travelTo(data.at, data.corrected);
  else if ("menu" in data) openMenu();
  else if ("close" in data) button.closest("dialog").close();
  else if ("another" in data) addInput(button);
  else if ("ticks" in data) tickAll(button);
  else if ("copy" in data) copyMessage(button);
});

function openForm(button) {
  const wanted = JSON.parse(button.dataset.form);
  const origin = button.form ?? findTypedDiceForm(button); // of Options, or of a proposal's Edit
  if (origin) Object.assign(wanted.fields, valuesOf(origin));
  menu.close();
  openSheet(wanted, { after: allRecorded(), origin });
}

/** The URL names the ship, so every redraw has her controls. */
async function expandBattery(name) {
  history.replaceState(null, "", `/gm?${new URLSearchParams({ ship: name })}`);
  await allRecorded();
  await refresh();
  const battery = page.querySelector(`.battery[data-key="${CSS.escape(name)}"]`);
  (battery?.querySelector("[data-die]") ?? battery?.querySelector("button"))?.focus();
}

function addInput(button) {
  const input = button.previousElementSibling.cloneNode(true);
  input.removeAttribute("id");
  input.value = "";
  button.before(input);
  input.focus();
}

function tickAll(button) {
  const ids = button.dataset.ticks.split(",");
  const ticks = [...button.parentElement.querySelectorAll("input")].filter((tick) => ids.includes(tick.value));
  const checked = !ticks.every((tick) => tick.checked);
  for (const tick of ticks) tick.checked = checked;
  redrawSheet();
}

async function fillFromFile({ files: [file], dataset, form }) {
  if (!file) return;
  const text = document.getElementById(dataset.fills);
  try {
    const query = new URLSearchParams({ name: file.name, action: form.dataset.key });
    const response = await whileBusy(request(`/gm/file?${query}`, { method: "POST", body: file }));
    text.value = JSON.parse(response).text;
    showPreview("");
  } catch (refusal) {
    showProblem(refusal);
  }
}

addEventListener("submit", (event) => {
  const { target, submitter } = event;
  if (!target.matches("[data-post], [data-downloads]")) return;
  event.preventDefault();
  if (target.dataset.post) record(target, submitter);
  else downloadExport(target);
});

addEventListener("input", ({ target }) => {
  const data = target.dataset;
  if (target.id === "time") travelTo(target.value);
  else if (data.remembered) remember(target);
  else if (data.fills) fillFromFile(target);
  else if ("anotherAction" in data) redrawSheet(target.value);
  else if ("redraws" in data) redrawSheet();
  // A preview is of what the form said then, so only a reason can change without a new one.
  else if (sheet.contains(target) && !("aside" in data)) showPreview("");
});

addEventListener("toggle", async ({ target }) => {
  if (!target.matches(".popup[open]")) return;
  const tools = target.lastElementChild;
  tools.replaceChildren();
  await whileBusy(load(tools));
  // It is aligned with its button's right edge, which may leave too little room on the left.
  tools.style.translate = "";
  tools.style.translate = `${Math.max(POPUP_MARGIN_PX - tools.getBoundingClientRect().left, 0)}px`;
  tools.scrollIntoView({ block: "nearest" });
}, true);

// The slider keeps its scale for as long as it is held.
addEventListener("pointerdown", ({ target }) => target.id === "time" && (target.dataset.leftAlone = ""));
for (const type of ["pointerup", "pointercancel"]) {
  addEventListener(type, () => {
    const slider = page.querySelector("#time[data-left-alone]");
    if (!slider) return;
    delete slider.dataset.leftAlone;
    refresh();
  });
}

addEventListener("beforeunload", (event) => isRecording() && event.preventDefault());
addEventListener("storage", showChoices); // In secret was ticked in another tab
showChoices();
followProposals();
page.inert = false; // until now a press would have been lost
follow(withCampaign("/gm/stream"), async (latest) => {
  await allRecorded(); // the page's own entries are drawn as they are answered
  if (Number(latest) !== head()) refreshAfterExternalEntry();
});
