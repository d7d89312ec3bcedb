"""Render rows of values as aligned columns."""

from collections.abc import Callable, Iterable, Iterator

from decklog.cli.terminal import align_left, align_right, escape_text, measure_width, style_text


def render_table(
    header: Iterable[object],
    rows: Iterable[Iterable[object]],
    align: Callable[[str, int], str] = align_right,
) -> Iterator[str]:
    """Yield a bold `header` and `rows`, whose first cells are indented and aligned left.

    `align` pads each other cell to the width of its column.
    """
    indented_rows = ([f"  {label}", *values] for label, *values in rows)
    cells = [list(map(escape_text, row)) for row in (header, *indented_rows)]
    widths = [max(map(measure_width, column)) for column in zip(*cells, strict=True)]
    for index, (label, *values) in enumerate(cells):
        padded_cells = [align_left(label, widths[0]), *map(align, values, widths[1:], strict=True)]
        line = "  ".join(padded_cells).rstrip()
        yield style_text(line, bold=True) if index == 0 else line
