// Requests a page without the fragments that it already shows. web/fragments.py marks them.

import { morph, parse } from "./morph.js";
import { request } from "./server.js";

// Keeps the header under 32 KB. The server sends any further fragments in full.
const MAX_FRAGMENT_IDS = 1300;

/** Fetches `url`, and returns a function that patches `page` to match it. */
export async function fetchPatch(page, url) {
  const elements = [...page.querySelectorAll("[data-fragment]")].slice(0, MAX_FRAGMENT_IDS);
  const elementsById = new Map(elements.map((element) => [element.dataset.fragment, element]));
  const headers = { "decklog-fragments": [...elementsById.keys()].join(" ") };
  const newPage = parse(await request(url, { headers })).getElementById(page.id);

  // `morph` matches a childless copy with its original, and skips both.
  const originalsByCopy = new Map();
  for (const placeholder of newPage.querySelectorAll("[data-omitted]")) {
    const original = elementsById.get(placeholder.dataset.omitted);
    const copy = original.cloneNode(false);
    originalsByCopy.set(copy, original);
    placeholder.replaceWith(copy);
  }
  return () => {
    morph(page, newPage);
    // A copy is in the page only if its fragment has moved to another parent.
    for (const [copy, original] of originalsByCopy) {
      if (page.contains(copy)) copy.replaceWith(original);
    }
    Object.assign(page.dataset, newPage.dataset);
  };
}
