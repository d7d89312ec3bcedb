// What only the browser knows: what is in secret, and each roller's last pick.

import { showTotals } from "./totals.js";

export function remember(input) {
  const value = input.type === "checkbox" ? (input.checked ? "yes" : "") : input.value;
  localStorage.setItem(input.dataset.remembered, value);
  showChoices();
}

export function showChoices() {
  for (const input of document.querySelectorAll("[data-remembered]")) {
    restore(input, localStorage.getItem(input.dataset.remembered));
  }
  showTotals();
  for (const odds of document.querySelectorAll("small[data-engine], small[data-weapon]")) {
    const scope = odds.closest(".battery, form");
    odds.hidden = Object.entries(odds.dataset).some(([name, value]) => {
      const option = scope.querySelector(`[name=${name}] :checked`);
      return (option?.dataset.odds ?? option?.value) !== value;
    });
  }
}

const restored = new WeakSet();

/** A picker starts at the last pick, unless that has become unlikely. After that it is the GM's. */
function restore(input, value) {
  if (input.type === "checkbox") input.checked = Boolean(value);
  else if (!restored.has(input)) {
    restored.add(input);
    const last = [...input.options].find((option) => option.value === value);
    if (last && !("unlikely" in last.dataset)) last.selected = true;
  }
}
