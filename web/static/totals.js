// Who calls totals. The setting is stored by campaign and by the person's or ship's id, and applies
// to each box whose `data-roller` or `data-roller-field` resolves to that id.

const DICE_BOXES = "[data-roller], [data-roller-field]";

/** The boxes that the GM has changed. An amendment sends the others as they were recorded. */
const editedBoxes = new WeakSet();

const getStorageKey = (id) => `totals ${document.getElementById("page").dataset.campaign} ${id}`;
const callsTotals = (id) => Boolean(localStorage.getItem(getStorageKey(id)));

/** Returns the ids picked in the field `data-roller-field`, or else the one in `data-roller`. */
function getRollerIds({ dataset: { roller, rollerField }, form }) {
  const selector = `select[name="${rollerField}"], [name="${rollerField}"]:checked`;
  const pickedIds = [...form.querySelectorAll(selector)].map(({ value }) => value).filter(Boolean);
  return pickedIds.length ? pickedIds : [roller].filter(Boolean);
}

function isForTotals(box) {
  const rollerIds = getRollerIds(box);
  return rollerIds.length > 0 && rollerIds.every(callsTotals);
}

/** Returns `text`, typed in `box`, with a `t` before each number whose roller calls totals. */
export function markTotals(box, text) {
  const isAsRecorded = box.form?.dataset.post === "amend" && !editedBoxes.has(box);
  if (!box.matches(DICE_BOXES) || isAsRecorded) return text;
  const rollerIds = getRollerIds(box);
  const rolls = text.match(/[^/,]*[/,]|[^/,]+/g);
  const hasRollEach = rolls.length === rollerIds.length;
  const markRoll = (roll, index) => {
    const isTotal = hasRollEach ? callsTotals(rollerIds[index]) : isForTotals(box);
    return isTotal ? roll.replace(/^\s*(?=\d)/, "t") : roll;
  };
  return rolls.map(markRoll).join("");
}

/** Updates each Totals checkbox, and the placeholder of each dice box. */
export function showTotals() {
  for (const checkbox of document.querySelectorAll("[data-totals]")) {
    checkbox.checked = callsTotals(checkbox.dataset.totals);
  }
  for (const box of document.querySelectorAll(DICE_BOXES)) {
    box.dataset.diePlaceholder ??= box.placeholder;
    box.placeholder = isForTotals(box) ? "total" : box.dataset.diePlaceholder;
  }
}

addEventListener("input", ({ target }) => {
  const id = target.dataset.totals;
  editedBoxes.add(target);
  if (!id) return;
  localStorage.setItem(getStorageKey(id), target.checked ? "yes" : "");
  for (const box of target.form?.querySelectorAll(DICE_BOXES) ?? []) {
    if (getRollerIds(box).includes(id)) editedBoxes.add(box);
  }
  showTotals();
});
