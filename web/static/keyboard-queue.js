// The one owner of the keyboard. It sees every key before the page does, and passes it through,
// buffers it while a dialog is opening, saving or closing, or drops it.

import { isTextBox, replayKey } from "./key-replay.js";

const ENTRY_TIMEOUT_MS = 1500;
const EDITING_KEYS = /^(Enter|Tab|Backspace|Delete|Home|End|Arrow\w+)$/;
const BUFFERED_SHORTCUTS = /^([ayz]|Enter)$/i;

/** Keystrokes, and `{ text }` for pasted or composed text, oldest first. */
const buffer = [];
let holdCount = 0;
let isReplaying = false;
let isDroppingEntry = false;
let lastKeyTime = -Infinity;

/** Buffers the keyboard until `task` settles, then replays it into whatever has the focus. */
export async function holdKeys(task) {
  holdCount++;
  try {
    return await task;
  } finally {
    holdCount--;
    replayBuffer();
  }
}

/** Empties the buffer, and returns its text. The rest of an unfinished entry is dropped too. */
export function dropBufferedKeys() {
  const keystrokes = buffer.splice(0);
  if (keystrokes.length && keystrokes.at(-1).key !== "Enter") dropRestOfEntry();
  return keystrokes.map(formatKeystroke).join("").trim();
}

/** Drops keys up to the next Enter, Escape, click or pause of `ENTRY_TIMEOUT_MS`. */
export function dropRestOfEntry() {
  isDroppingEntry = true;
}

/** Removes leading Enters, which repeat the submit that began the hold. */
export function dropRepeatedEnters() {
  while (buffer[0]?.key === "Enter") buffer.shift();
}

export const getNextBufferedKey = () => buffer[0]?.key ?? "";

function formatKeystroke({ key, text, ctrlKey, metaKey }) {
  if (text) return text;
  if (ctrlKey || metaKey) return ` Ctrl+${key.toUpperCase()} `;
  return isCharacter(key) ? key : " ";
}

const isCharacter = (key) => [...key].length === 1;

/** Other keys, such as F5 or Ctrl+V, are left to the browser. */
function isReplayable(event) {
  const { key = "", ctrlKey, metaKey, altKey } = event;
  if (event.isComposing) return false;
  // Windows reports AltGr as Ctrl+Alt.
  if (metaKey || (ctrlKey && !altKey)) return BUFFERED_SHORTCUTS.test(key);
  return isCharacter(key) || (!altKey && EDITING_KEYS.test(key));
}

function replayBuffer() {
  if (isReplaying) return;
  isReplaying = true;
  try {
    // A replayed key may start another hold, which keeps the rest.
    while (buffer.length && !holdCount) replayKey(buffer.shift());
  } finally {
    isReplaying = false;
  }
}

function consumeEvent(event) {
  event.preventDefault();
  event.stopImmediatePropagation();
}

function handleKeydown(event) {
  if (isReplaying) return;
  const { key, ctrlKey, metaKey, altKey, shiftKey, repeat, timeStamp } = event;
  if (key === "Escape" || timeStamp - lastKeyTime >= ENTRY_TIMEOUT_MS) isDroppingEntry = false;
  if (!isReplayable(event)) return;
  lastKeyTime = timeStamp;
  if (isDroppingEntry && !(ctrlKey || metaKey)) {
    consumeEvent(event);
    isDroppingEntry = key !== "Enter";
  } else if (holdCount || event.target.closest("dialog:not([open])")) {
    // A closed dialog can keep the focus until the next frame.
    consumeEvent(event);
    buffer.push({ key, ctrlKey: ctrlKey && !altKey, metaKey, shiftKey, repeat, timeStamp });
    replayBuffer();
  }
}

/** Text that arrives without a usable keydown: a paste, a virtual keyboard or an input method. */
function handleText(event) {
  const text = event.clipboardData?.getData("text") ?? event.data;
  if (!holdCount || !text || event.isComposing) return;
  if (event.type !== "paste" && !isTextBox(event.target)) return;
  consumeEvent(event);
  buffer.push({ text });
}

addEventListener("keydown", handleKeydown, true);
for (const type of ["paste", "beforeinput", "compositionend"]) {
  addEventListener(type, handleText, true);
}
addEventListener(
  "pointerdown",
  () => {
    isDroppingEntry = false;
  },
  true,
);
