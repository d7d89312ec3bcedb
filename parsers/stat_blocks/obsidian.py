"""Convert an Obsidian note for the Fantasy Statblocks plugin to a stat block's text."""

import re
from collections.abc import Callable, Mapping
from itertools import pairwise
from textwrap import dedent
from typing import NamedTuple

lazy import yaml

from decklog.errors.exceptions import InvalidInputError
from decklog.parsers.stat_blocks.scanner import MAX_STAT_BLOCK_LENGTH
from decklog.parsers.validation import validate_text

MAX_YAML_DEPTH = 20

_FRONTMATTER = re.compile(r"\A\ufeff?\s*+---[ \t\r]*\n(?P<yaml>(?s:.*?))^---[ \t\r]*$", re.M)
_FRONTMATTER_FLAG = re.compile(r"""^statblock: *["']?true\b""", re.M | re.I)
# In a callout, each line of a code block starts with `>`.
_FENCE_START = re.compile(r"^\ufeff?(?P<prefix>[> \t]*+)(?:`{3,}+|~{3,}+) *+statblock\b.*\n", re.M)
_FENCE_END = re.compile(r"^[> \t]*+(?:`{3,}+|~{3,}+)[ \t\r]*$|\Z", re.M)
_REFERENCE = re.compile(r"^[> \t]*+(?:monster|creature):", re.M)
_ENTRY_START = re.compile(r"""^(?=["']?\w[\w-]*+["']? *+:)""", re.MULTILINE)
_REFERENCE_KEYS = ("monster", "creature", "extends")
_ABILITIES = ("Str", "Dex", "Con", "Int", "Wis", "Cha")


class NoteLayout(NamedTuple):
    """The keys of one game system's notes."""

    system_label: str
    other_layouts: re.Pattern[str]  # matches the `layout` of another system's note
    # The lines of the stat block, in order. A line is omitted if the note has none of its keys.
    line_templates: Mapping[tuple[str, ...], str]
    format_value: Callable[[str, yaml.Node], str]  # takes a key and its value
    list_derived_lines: Callable[[list[str]], list[str]] = lambda _: []  # from the other entries


class ConvertedNote(NamedTuple):
    text: str
    unparsed: list[str]  # the other keys, and the lines outside the YAML


class _Document(NamedTuple):
    """The YAML of a code block or of the frontmatter."""

    start: int
    end: int
    source: str


def split_note(text: str, is_stat_block: Callable[[str], bool]) -> list[str]:
    """Return a slice of `text` for each creature that it defines, or none if it is not a note.

    Text between the code blocks that `is_stat_block` is a slice too, unless it is a note's body.
    """
    documents = _find_documents(text)
    # A code block that names a creature displays the preceding definition, and may override it.
    starts = [item.start for item in documents[1:] if not _REFERENCE.search(item.source)]
    if not documents:
        return []
    if not _FRONTMATTER.match(text):
        bounds = [0, *(offset for item in documents for offset in item[:2]), len(text)]
        for start, end in zip(bounds[::2], bounds[1::2], strict=True):
            if is_stat_block(text[start:end]):
                starts += (start, end)
    return [text[start:end] for start, end in pairwise(sorted({0, *starts, len(text)}))]


def is_note(text: str) -> bool:
    return bool(_find_documents(text))


def convert_note(text: str, layout: NoteLayout) -> ConvertedNote:
    """Convert one slice from `split_note`. A `text` that is not a note is returned unchanged."""
    if not (documents := _find_documents(text)):
        return ConvertedNote(text, [])
    validate_text(text, "A stat block", MAX_STAT_BLOCK_LENGTH)
    values: dict[str, str] = {}
    unparsed: list[str] = []
    for document in documents:
        new_values, other_entries = _load_values(document.source, layout)
        unparsed += other_entries
        _check_is_readable(values | new_values, values.get("name"), layout)
        values |= new_values
    lines = [
        template.format(" ".join(parts))
        for keys, template in layout.line_templates.items()
        if (parts := [values.pop(key) for key in keys if key in values])
    ]
    lines += layout.list_derived_lines(unparsed)
    unparsed += [f"{key}: {value}" for key, value in values.items()]
    offsets = [0, *(offset for item in documents for offset in item[:2]), len(text)]
    for start, end in zip(offsets[::2], offsets[1::2], strict=True):
        unparsed += [
            line.strip() for line in text[start:end].splitlines() if re.search(r"\w", line)
        ]
    return ConvertedNote("\n".join(lines), unparsed)


def _find_documents(text: str) -> list[_Document]:
    documents, position = [], 0
    frontmatter = _FRONTMATTER.match(text)
    if frontmatter and _FRONTMATTER_FLAG.search(frontmatter["yaml"]):
        position = frontmatter.end()
        documents.append(_Document(0, position, frontmatter["yaml"]))
    while opening := _FENCE_START.search(text, position):
        closing = _FENCE_END.search(text, opening.end())
        assert closing  # the end of the text closes a code block too
        lines = text[opening.end() : closing.start()].splitlines()
        source = "\n".join(line.removeprefix(opening["prefix"]) for line in lines)
        position = closing.end()
        documents.append(_Document(opening.start(), position, source))
    return documents


def _check_is_readable(
    values: dict[str, str], defined_name: str | None, layout: NoteLayout
) -> None:
    """Raise if `values` are of another game, or belong to a creature that the note only names."""
    if layout.other_layouts.search(layout_name := values.get("layout", "")):
        raise InvalidInputError(
            f"The note's layout is '{layout_name[:60]}', which is not for {layout.system_label}.",
            "Paste the stat block as Obsidian displays it.",
        )
    for key in _REFERENCE_KEYS:
        name = values.get(key, defined_name)
        if key in values and name != defined_name and (defined_name or "hp" not in values):
            raise InvalidInputError(
                f"The note has '{key}: {values[key][:60]}', and not its figures.",
                "Paste the note that defines that creature, or the block as Obsidian displays it.",
            )


def _load_values(source: str, layout: NoteLayout) -> tuple[dict[str, str], list[str]]:
    """Return the non-empty values of the known keys as text, and the other entries' source.

    Only known keys are parsed as YAML: real notes often have invalid YAML in their prose.
    """
    values: dict[str, str] = {}
    other_entries = []
    known_keys = {"layout", *_REFERENCE_KEYS}.union(*layout.line_templates)
    for entry in _ENTRY_START.split(dedent(source)):
        key = entry.partition(":")[0].strip(" '\"").lower()
        if key in values:
            raise InvalidInputError(f"The note has the key '{key}' twice.", "Keep one.")
        if key in known_keys:
            values[key] = layout.format_value(key, _compose_value(key, entry))
        elif entry.strip():
            other_entries.append(" ".join(entry.split()))
    return {key: value for key, value in values.items() if value}, other_entries


def _compose_value(key: str, entry: str) -> yaml.Node:
    """Return the value of `entry` as a node, whose scalars stay as written: `+0` keeps its sign."""
    try:
        _check_yaml_size(entry)
        root = yaml.compose(entry, yaml.BaseLoader)
    except yaml.YAMLError:
        root = None
    if not isinstance(root, yaml.MappingNode) or len(root.value) != 1:
        raise InvalidInputError(
            f"The note's {key} is not valid YAML: '{' '.join(entry.split())[:60]}'.",
            "Put a space after the colon, and quotes round a value that has punctuation.",
        )
    node: yaml.Node = root.value[0][1]
    return node


def _check_yaml_size(source: str) -> None:
    """Refuse aliases, which can expand exponentially, and nesting past `MAX_YAML_DEPTH`."""
    depth = 0
    for event in yaml.parse(source, yaml.BaseLoader):
        if isinstance(event, yaml.AliasEvent):
            raise InvalidInputError(
                f"The note uses the YAML alias '*{str(event.anchor)[:60]}', which is not read.",
                "Write its value out, or put quotes round text that starts with an asterisk.",
            )
        if isinstance(event, yaml.CollectionStartEvent | yaml.CollectionEndEvent):
            depth += 1 if isinstance(event, yaml.CollectionStartEvent) else -1
        if depth > MAX_YAML_DEPTH:
            problem = f"A note's YAML nests at most {MAX_YAML_DEPTH} levels."
            raise InvalidInputError(problem, "Check its brackets.")


def format_ability_scores(key: str, node: yaml.SequenceNode) -> str:
    """Return the six scores in `node` as a line like `Str 10, Dex 12`."""
    scores = list(map(format_node, node.value))
    if len(scores) != len(_ABILITIES):
        raise InvalidInputError(
            f"The note's {key} has {len(scores)} values: expected {len(_ABILITIES)}.",
            f"Give {', '.join(_ABILITIES)}, with None for a missing score.",
        )
    pairs = zip(_ABILITIES, scores, strict=True)
    return ", ".join(f"{name} {'-' if score == 'None' else score}" for name, score in pairs)


def format_node(node: yaml.Node) -> str:
    """Return `node` as one line."""
    if isinstance(node, yaml.MappingNode):
        return ", ".join(" ".join(map(format_node, pair)) for pair in node.value)
    if isinstance(node, yaml.SequenceNode):
        return ", ".join(map(format_node, node.value))
    return " ".join(node.value.split())
