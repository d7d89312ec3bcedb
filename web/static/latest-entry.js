// Keeps the latest result in view. Both pages use it, so it must run in Chromium 87.

// The height of the time slider, which covers the bottom of a narrow screen.
const BOTTOM_BAR_PX = 48;

const getLatestText = (page) => page.querySelector(".deck .entry")?.textContent;

/** Runs `updatePage`, and scrolls the side log back to its top if the newest entry has changed. */
export function updateAndShowLatest(page, updatePage) {
  const previousText = getLatestText(page);
  updatePage();
  if (getLatestText(page) === previousText) return;
  for (const panel of page.querySelectorAll(".deck .logbook, .latest")) panel.scrollTop = 0;
}

/** Returns whether the first line of the latest result is inside the viewport. */
export function isLatestInView(page) {
  const lines = [".latest .line", ".deck .entry .line"].map((selector) =>
    page.querySelector(selector),
  );
  return lines.filter(Boolean).some((line) => {
    const { top, bottom, height } = line.getBoundingClientRect();
    return height > 0 && top >= 0 && bottom <= innerHeight - BOTTOM_BAR_PX;
  });
}
