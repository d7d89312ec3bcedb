"""Benchmarks of the GM's page: drawing a crowd, and a click in Chromium until it is redrawn."""

import shutil
from collections.abc import Sequence
from contextlib import ExitStack, closing
from functools import partial
from statistics import median

from features import Feature, define_action
from interfaces import WebInterface
from playwright.sync_api import sync_playwright
from table import WEB, Result, format_duration
from timing import compute_95th_percentile, measure_medians
from versions import CHECKOUT, RELEASE_NAME
from workspace import Benchmarks, Workspace

from decklog import actions

# A new entry precedes each request, so that no cached page answers it.
_DRAW_PAGE = Feature("", None, "", "/gm", before=(define_action(actions.Roll(expression="d6")),))
_MELEE_SCRIPT = """person add "Sea Wren" "14 pirates" --hp 200 --weapon 1d4
weapon add Voss dirk 1d4
person set party --hp 900 --hp-now 900
skip boarding
initiative"""
# Resolves after the frame that shows the new entry, so that the time includes painting.
_TIME_CLICK_SCRIPT = """(selector) => new Promise((resolve, reject) => {
    const page = document.getElementById("page"), head = page.dataset.head;
    const start = performance.now();
    const poll = () => requestAnimationFrame(() => {
        if (page.dataset.head === head) poll();
        else setTimeout(() => resolve(performance.now() - start));
    });
    setTimeout(() => reject(new Error(`No redraw after a click on ${selector}`)), 10000);
    dispatchEvent(new PointerEvent("pointerdown", {pointerType: "mouse"}));
    page.querySelector(selector).click();
    poll();
})"""
_BUTTON_SELECTORS = (".blow .strong", ".helm .next", "[data-post=undo]", ".helm .next")
_CLICK_COUNT = 120


def build_melee_script(person_count: int) -> str:
    lines = ["ship add Gull --party", "ship add Wren"]
    for ship, noun in (("Gull", "sailors"), ("Wren", "pirates")):
        lines += [f'person add {ship} "{person_count // 2} {noun}" --hp 20 --weapon 1d6']
    return "\n".join((*lines, "board Gull Wren", "initiative"))


def build_fleet_script(ships_per_side: int) -> str:
    lines, joins = [], []
    for number in range(1, ships_per_side + 1):
        for side, option in (("Red", "--party"), ("Blue", "")):
            ship = f'"{side} {number}"'
            lines += [
                f"ship add {ship} --crew 30 {option}",
                f"engine add {ship} ballista --type light-ballista --count 2",
            ]
            joins += [f"join {ship}"] if number > 1 else []
    return "\n".join((*lines, 'engage "Red 1" "Blue 1"', *joins))


def measure_crowd(script: str, smaller_script: str, workspace: Workspace) -> Result:
    """Time the whole page after `script`, and after `smaller_script`, which has a tenth of it."""
    targets = [
        workspace.create_campaign(CHECKOUT, smaller_script),
        *(workspace.create_campaign(version, script) for version in workspace.versions),
    ]
    with ExitStack() as stack:
        trials = {
            target: partial(
                stack.enter_context(closing(WebInterface(target))).time_feature, _DRAW_PAGE
            )
            for target in targets
        }
        smaller_seconds, seconds, *release_seconds = measure_medians(trials, 3, 5).values()
    remark = f"{seconds / smaller_seconds:.1f}× the time for a tenth as many"
    return Result({WEB: seconds}, [seconds / item for item in release_seconds], remark=remark)


def time_clicks(servers: Sequence[WebInterface]) -> list[list[float]]:
    """Click on the page of each of `servers` in turn, and return the seconds for each server."""
    durations: list[list[float]] = [[] for _ in servers]
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        pages = [browser.new_page(viewport={"width": 1280, "height": 800}) for _ in servers]
        for page, server in zip(pages, servers, strict=True):
            page.goto(server.links["gm"])
        for selector in _BUTTON_SELECTORS * (_CLICK_COUNT // len(_BUTTON_SELECTORS)):
            for page, samples in zip(pages, durations, strict=True):
                samples.append(page.evaluate(_TIME_CLICK_SCRIPT, selector) / 1000)
    return durations


def measure_click(workspace: Workspace) -> Result:
    targets = (
        workspace.play_script(workspace.copy_campaign(target), _MELEE_SCRIPT)
        for target in workspace.compared or (workspace.small,)
    )
    with ExitStack() as stack:
        durations = time_clicks(
            [stack.enter_context(closing(WebInterface(item))) for item in targets]
        )
    seconds, *release_seconds = map(compute_95th_percentile, durations)
    medians = [format_duration(median(samples)) for samples in durations]
    remark = f"Median: {f'; {RELEASE_NAME}: '.join(medians)}"
    return Result({WEB: seconds}, [seconds / item for item in release_seconds], remark=remark)


BENCHMARKS: Benchmarks = {
    "The GM's page with 200 people": partial(
        measure_crowd, build_melee_script(200), build_melee_script(20)
    ),
    "The GM's page with 40 ships a side": partial(
        measure_crowd, build_fleet_script(40), build_fleet_script(4)
    ),
    "A click until it is redrawn, in a melee of twenty (95%)": measure_click,
}
