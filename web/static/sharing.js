// The Share tab: copying the recap, and downloading an export.

import { say, whileBusy } from "./screen.js";
import { request } from "./server.js";

const REVOKE_DELAY_MS = 60000;

/** `navigator.clipboard` needs a secure context, which a `--lan` page is not. */
async function copySelection() {
  try {
    await navigator.clipboard.writeText(getSelection().anchorNode.textContent);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}

export async function copyMessage(button) {
  getSelection().selectAllChildren(button.parentElement.previousElementSibling);
  if (await copySelection()) button.textContent = button.textContent.replace("Copy", "Copied");
  else say("This browser does not let the page copy. The text is selected: copy it.", "problem");
}

async function saveResponse(response) {
  const [, encodedName] = response.headers.get("content-disposition").split("''");
  const link = document.createElement("a");
  link.href = URL.createObjectURL(await response.blob());
  link.download = decodeURIComponent(encodedName);
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), REVOKE_DELAY_MS);
}

/** Fetches the file, so that a refusal appears beside `form` instead of replacing the page. */
export function downloadExport(form) {
  say("");
  const url = `${form.action}?${new URLSearchParams(new FormData(form))}`;
  whileBusy(request(url, {}, 1, saveResponse)).catch((error) => say(error.message, "problem"));
}
