"""Parse resistances, immunities and vulnerabilities: `cold; piercing from nonmagical attacks`."""

from itertools import islice

from decklog.parsers.stat_blocks.cursor import Cursor
from decklog.parsers.stat_blocks.fifth_edition.entries import FIELD_LABEL
from decklog.parsers.stat_blocks.scanner import Match, Scanner, compile_pattern

_PHYSICAL_TYPES = ("bludgeoning", "piercing", "slashing")
DAMAGE_TYPES = (
    *_PHYSICAL_TYPES,
    *("acid", "cold", "fire", "force", "lightning", "necrotic", "poison", "psychic", "radiant"),
    "thunder",
)
DAMAGE_TYPE = rf"(?:{'|'.join(DAMAGE_TYPES)})\b"
_CONDITION = (
    r"(?:blinded|charmed|deafened|exhaustion|frightened|grappled|incapacitated|invisible"
    r"|paralyzed|petrified|poisoned|prone|restrained|stunned|unconscious)\b"
)
_MAX_LABELS = 8  # bounds the running time on adversarial input
_LABEL = (
    r"(?<!magic )(?<!legendary )(?:(?:damage|(?P<condition>condition)) )?"
    r"(?:(?P<resist>resist(?:ances?)?)|(?P<immune>immun(?:e|ity|ities))"
    r"|(?P<vulnerable>vulnerab(?:le|ility|ilities)))\b(?: to\b)?:?"
)
# A list continues on the next line only in the middle of a phrase, or with another item.
_LIST_END = compile_pattern(
    rf"(?<![\w-])(?:{FIELD_LABEL})|(?<![,;])\n(?=(?-i:[A-Z]))(?!{DAMAGE_TYPE}|{_CONDITION})"
)
_SEPARATOR = r"(?:[ ,.&/]|(?:and|or)\b)*"
_ITEM = rf"(?P<prefix>non-?magical )?(?P<name>{DAMAGE_TYPE}|{_CONDITION})(?: damage\b)?"
_ITEM_END = rf"[,.&/]|(?:and|or)\b|\Z|{DAMAGE_TYPE}|{_CONDITION}"
_NONMAGICAL = (
    r"(?:from|by) non-? ?magic(?:al)?(?:,? non-?(?P<adjective>silver|adamantine)(?:ed)?)?"
    r" (?:weapon attacks|attacks|weapons|sources)"
    r"(?: (?:that (?:aren['’]?t|are not)|not)(?: made (?:with|of))?"
    r" (?P<material>silver|adamantine)(?:ed)?(?: weapons)?)?(?=\.?\Z|,)"
)
_QUALIFIER = r"(?:from|by|while|when|if|in|against|except|that|dealt)\b[^;]{1,140}\Z"
_REMARK = r"\([^()]{1,140}\)"


def parse_defences(scanner: Scanner, start: int, end: int) -> None:
    """Record `resist`, `immune` and `vulnerable`, and as `defence` those with another condition."""
    for label in islice(scanner.find_all(_LABEL, start, end), _MAX_LABELS):
        first_item = Cursor(scanner, label.end(), end).peek(r"\S")
        position = first_item.start() if first_item else end
        list_end = _LIST_END.search(scanner.masked_text, position, end)
        clauses = compile_pattern(r"[^;]+").finditer(
            scanner.masked_text, position, list_end.start() if list_end else end
        )
        for clause in clauses:
            _parse_clause(Cursor(scanner, *clause.span()), label)


def _parse_clause(cursor: Cursor, label: Match) -> None:
    """Parse the items between two semicolons. A qualifier applies to the items before it."""
    scanner = cursor.scanner
    attribute = next(name for name in ("resist", "immune", "vulnerable") if label[name])
    cursor.end = cursor.start + len(scanner.text[cursor.start : cursor.end].rstrip())
    items: list[Match] = []

    def record(name: str, value: str, start: int, end: int) -> None:
        source = scanner.consume_range(start, end)
        label_text = scanner.consume_range(*label.span())
        is_labelled = name in scanner.attributes and name == attribute
        scanner.append_item(name, value, source if is_labelled else f"{label_text} {source}")

    def record_items(matches: list[Match]) -> None:
        prefix = ""
        for match in matches:
            name = match["name"].lower()
            # In `nonmagical bludgeoning, piercing and slashing`, the prefix covers all three.
            if match["prefix"] or name not in _PHYSICAL_TYPES:
                prefix = "nonmagical " if match["prefix"] else ""
            record(attribute, prefix + name, *match.span())

    while cursor.accept(_SEPARATOR) and not cursor.is_at_end:
        if not (item := cursor.accept(_ITEM)):
            cursor.accept(r"(?s:.)[^,]*")  # an unknown item stays unparsed
            continue
        items.append(item)
        if cursor.peek(_ITEM_END):
            continue
        first_index = _find_qualified_index(items)
        if nonmagical := cursor.accept(_NONMAGICAL):
            record_items(items[:first_index])
            value = _format_nonmagical(items[first_index:], nonmagical)
            record(attribute, value, items[first_index].start(), nonmagical.end())
        elif (remark := cursor.accept(_REMARK)) or cursor.accept(_QUALIFIER):
            if not remark and item["name"].lower() not in _PHYSICAL_TYPES:
                first_index = 0
            record_items(items[:first_index])
            span = items[first_index].start(), cursor.position
            record("defence", f"{attribute} {scanner.quote_range(*span)}", *span)
        else:
            record_items(items[:first_index])
            cursor.accept(r"[^,]*")
        items = []
    record_items(items)


def _find_qualified_index(items: list[Match]) -> int:
    """Return the index of the last item, or of the run of physical types that it ends."""
    index = len(items) - 1
    while index and all(item["name"].lower() in _PHYSICAL_TYPES for item in items[index - 1 :]):
        index -= 1
    return index


def _format_nonmagical(items: list[Match], qualifier: Match) -> str:
    """Return text like `nonmagical nonsilvered piercing/slashing`."""
    material = (qualifier["material"] or qualifier["adjective"] or "").lower()
    exception = {"silver": "nonsilvered ", "adamantine": "nonadamantine "}.get(material, "")
    return f"nonmagical {exception}{'/'.join(item['name'].lower() for item in items)}"
