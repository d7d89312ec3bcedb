"""The Markdown table, which has one row for each benchmark."""

from collections.abc import Iterable
from dataclasses import dataclass, field

INTERFACE_NAMES = PYTHON, SHELL, WEB, ONE_SHOT = ("Python", "Shell", "Web", "One-shot")


@dataclass
class Result:
    """One row. Each ratio is of two durations, and a list has them in the order of `seconds`."""

    seconds: dict[str, float] = field(default_factory=dict)  # by interface
    release_ratios: list[float] = field(default_factory=list)  # this checkout to the release
    growth_ratios: list[float] = field(default_factory=list)  # the large campaign to the small one
    remark: str = ""


def print_header(release_name: str, small_event_count: int) -> None:
    ratio_titles = (f"Time against {release_name}", f"Against {small_event_count:,} events")
    titles = ("Work", *INTERFACE_NAMES, *ratio_titles, "Also")
    _print_cells(titles)
    _print_cells("---" for _ in titles)


def print_row(name: str, result: Result) -> None:
    durations = (result.seconds.get(interface_name) for interface_name in INTERFACE_NAMES)
    duration_cells = (format_duration(seconds) if seconds else "" for seconds in durations)
    ratio_cells = (
        " / ".join(f"{ratio:.2f}" for ratio in ratios)
        for ratios in (result.release_ratios, result.growth_ratios)
    )
    _print_cells((name, *duration_cells, *ratio_cells, result.remark))


def format_duration(seconds: float) -> str:
    if seconds >= 1:
        return f"{seconds:.1f} s"
    return f"{seconds * 1000:.{1 if seconds < 0.01 else 0}f} ms"


def _print_cells(cells: Iterable[str]) -> None:
    print(f"| {' | '.join(cells)} |", flush=True)
