// All actions: those that the table allows now, found by name.

import { holdKeys } from "./keyboard-queue.js";
import { allRecorded } from "./recording.js";
import { load, whileBusy } from "./screen.js";
import { openSheet, reportDroppedKeys, waitForClose } from "./sheet.js";

export const menu = document.getElementById("menu");
const search = menu.querySelector("input");
const list = menu.querySelector("[data-loads]");
let loaded;

export function openMenu() {
  search.value = "";
  list.replaceChildren();
  menu.showModal();
  loaded = whileBusy(allRecorded().then(() => load(list))).then(() => filter(search.value));
}

function filter(text) {
  const words = text.toLowerCase().split(" ");
  for (const button of list.querySelectorAll("button")) {
    const names = `${button.textContent} ${button.dataset.key}`.toLowerCase();
    button.hidden = !words.every((word) => names.includes(word));
  }
}

export const openFirstFound = () => holdKeys(openFirstWhenLoaded());

/** One whose name begins so comes before one that only holds those letters. */
async function openFirstWhenLoaded() {
  await Promise.race([loaded, waitForClose(menu)]);
  const text = search.value.toLowerCase();
  const found = [...list.querySelectorAll("button:not([hidden])")];
  const button = found.find((one) => one.textContent.toLowerCase().startsWith(text)) ?? found[0];
  if (!(button && menu.open)) return reportDroppedKeys();
  menu.close();
  openSheet(JSON.parse(button.dataset.form));
}

search.addEventListener("input", () => filter(search.value));
