// Replays a buffered keystroke. A synthetic event has no default action, so this performs it.

const FOCUSABLE = "a[href], button, input, select, summary, textarea";
const CLICKABLE = "a[href], button, summary";
const TYPEAHEAD_TIMEOUT_MS = 1000;

let typeahead = { select: null, prefix: "", timeStamp: 0 };

export const isTextBox = (element) =>
  element.matches("textarea, input:not([type=checkbox], [type=range], [type=file])");

export function replayKey(keystroke) {
  document.activeElement.closest("dialog:not([open]) :focus")?.blur();
  if (keystroke.text) {
    insertText(document.activeElement, keystroke.text);
  } else if (dispatchAt(document.activeElement, KeyboardEvent, "keydown", keystroke)) {
    // A keydown listener may have moved the focus.
    performDefaultAction(document.activeElement, keystroke);
  }
}

/** The event keeps the original `timeStamp`, by which a double press is recognized. */
function dispatchAt(target, EventClass, type, { timeStamp, ...options }) {
  const event = new EventClass(type, { ...options, bubbles: true, cancelable: true });
  return target.dispatchEvent(Object.defineProperty(event, "timeStamp", { value: timeStamp }));
}

function performDefaultAction(target, keystroke) {
  const { key, ctrlKey, metaKey, shiftKey, timeStamp } = keystroke;
  const click = (element) => element && dispatchAt(element, MouseEvent, "click", { timeStamp });
  if (ctrlKey || metaKey) {
    if (key.toLowerCase() === "a") target.select?.();
  } else if (key === "Tab") moveFocus(target, shiftKey ? -1 : 1);
  else if (key === "Enter" && target.matches("textarea")) insertText(target, "\n");
  else if (key === "Enter" && target.matches("input")) click(findDefaultButton(target.form));
  else if (key === "Enter") click(target.closest(CLICKABLE));
  else if (isTextBox(target)) editText(target, key);
  else if (target.matches("select")) pickOption(target, keystroke);
  else if (key === " " && target.matches("button, summary, [type=checkbox]")) click(target);
}

const findDefaultButton = (form) => form?.querySelector("button:not([type=button])");

function moveFocus(target, step) {
  const scope = target.closest("dialog") ?? document;
  const elements = [...scope.querySelectorAll(FOCUSABLE)].filter(
    (element) =>
      !element.disabled &&
      element.getClientRects().length &&
      !element.closest("details:not([open]) > :not(summary)"),
  );
  const next = elements.at((elements.indexOf(target) + step) % elements.length);
  next?.focus();
  if (next?.matches("input") && isTextBox(next)) next.select();
}

function insertText(target, text, start = target.selectionStart, end = target.selectionEnd) {
  if (!isTextBox(target)) return;
  target.setRangeText(text, start, end, "end");
  target.dispatchEvent(new Event("input", { bubbles: true }));
}

function editText(box, key) {
  const { selectionStart: start, selectionEnd: end, value } = box;
  const left = start === end ? Math.max(start - 1, 0) : start;
  const right = start === end ? end + 1 : end;
  const caret = { ArrowLeft: left, ArrowRight: right, Home: 0, End: value.length }[key];
  if (caret !== undefined) box.setSelectionRange(caret, caret);
  else if (key === "Backspace") insertText(box, "", left, end);
  else if (key === "Delete") insertText(box, "", start, right);
  else if (!key.startsWith("Arrow")) insertText(box, key);
}

function pickOption(select, { key, timeStamp }) {
  const step = { ArrowUp: -1, ArrowDown: 1 }[key];
  const isContinued =
    typeahead.select === select && timeStamp - typeahead.timeStamp < TYPEAHEAD_TIMEOUT_MS;
  const prefix = step ? "" : `${isContinued ? typeahead.prefix : ""}${key.toLowerCase()}`;
  typeahead = { select, prefix, timeStamp };
  const option = step
    ? select.options[select.selectedIndex + step]
    : [...select.options].find(({ text }) => text.toLowerCase().startsWith(prefix));
  if (!option || option.selected) return;
  option.selected = true;
  select.dispatchEvent(new Event("input", { bubbles: true }));
}
