import { updateAndShowLatest } from "./latest-entry.js";
import { follow } from "./live.js";
import { morph, parse } from "./morph.js";

const page = document.getElementById("page");
const television = matchMedia("(min-width: 90rem)");

follow(`${location.pathname}/stream`, (html) => {
  updateAndShowLatest(page, () => morph(page, parse(html).body));
  // Nobody scrolls a television, so in a long turn order it follows whoever acts.
  if (!television.matches) return;
  scrollTo(0, 0);
  page.querySelector(".order [aria-current]")?.scrollIntoView({ block: "nearest" });
});
