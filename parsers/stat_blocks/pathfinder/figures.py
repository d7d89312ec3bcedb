"""The labels of a creature's figures, and the rules that parse several figures from one field."""

from decklog.parsers.stat_blocks.delimiters import VALUE_END
from decklog.parsers.stat_blocks.scanner import HP, HP_VALUE, SEP, VALUE, Match, compile_pattern

# A sum like `10 + 4 armor = 14` has its total last. The terms stay unparsed.
_SUM = r"(?P<unparsed>\+?\d{1,3}\x20?\+[^\n=,;:]{1,120}= ?)?"
_NUMBER_END = r"(?!\d|d\d)"
# A score has no plus sign, unlike `touch +5`, and is not the start of dice or of a longer number.
_SCORE = rf"{_SUM}(?P<value>-?\d{{1,3}}){_NUMBER_END}"
_BONUS = rf"{_SUM}(?P<value>(?:[-+] ?)?\d{{1,3}}){_NUMBER_END}"
_SIGNED = r"(?:\((?=[-+] ?\d{1,3}\)))?(?P<value>[-+] ?\d{1,3})(?![\dd])"
_TOUCH = r"(?:touch(?: ac| attacks?)?|tch|tac)"
_FLAT_FOOTED = r"(?:f ?l ?at(?: ?- ?| ?)foot(?:ed)?(?: ac)?|ff|flat|ff?ac)"
_SCORE_FIRST = rf"(?=\d)(?:(?<=[,(])|(?<=, )|(?<= / )){_SCORE}\x20"  # as in `AC 16, 12 touch`
_NO_SCORE = r"\b(?! ?ac)(?!:?\x20\d{1,3}\b(?!\x20[ft]))"
INIT = rf"init(?:iative)?\.?(?: mod(?:ifier)?)?{SEP}{_BONUS}"
AC_LABEL = r"(?:ac|armou?r class)"
# The label patterns of each attribute, the most reliable first.
LABELS = {
    "ac": (
        rf"(?<!touch\x20)(?<!footed\x20)(?<!\bff\x20)(?<!\bt\x20)"
        rf"{AC_LABEL}(?: total)?{SEP}{_SCORE}",
    ),
    "touch": (
        rf"{_SCORE_FIRST}{_TOUCH}{_NO_SCORE}",
        rf"{_TOUCH}{SEP}{_SCORE}",
        rf"(?<!['’])t{SEP}{_SCORE}",
    ),
    "flat_footed": (rf"{_SCORE_FIRST}{_FLAT_FOOTED}{_NO_SCORE}", rf"{_FLAT_FOOTED}{SEP}{_SCORE}"),
    "init": (INIT,),
    "fort": (
        rf"fort(?:itude)?\.?(?: save)?{SEP}{_BONUS}",
        rf"(?:f|for(?=:)){SEP}{_SIGNED}",
    ),
    "ref": (rf"ref ?(?:l|lex)?\.?(?: save)?{SEP}{_BONUS}", rf"r{SEP}{_SIGNED}"),
    "will": (rf"(?<!at )will?(?: save)?{SEP}{_BONUS}", rf"w{SEP}{_SIGNED}"),
    "perception": (rf"per(?:ception|cept?|c)?\.?{SEP}{_SIGNED}",),
    "stealth": (rf"stealth{SEP}{_SIGNED}",),
    "seamanship": (rf"prof(?:ession|\.)?:? ?[(\[]?sail(?:or|ing)[)\]]?{SEP}{_SIGNED}",),
    "navigation": (rf"profession:? ?\(?navigator\)?{SEP}{_SIGNED}", rf"survival{SEP}{_SIGNED}"),
    "engineering": (rf"(?:knowledge|profession):? ?\(?engineer(?:ing)?\)?{SEP}{_SIGNED}",),
    "command": (rf"command{SEP}{_SIGNED}",),
}
# The labels that may be joined with slashes. `F` has a meaning in each family.
_LABEL_FAMILIES = (
    {"ac": "ac|total", "touch": f"{_TOUCH}|th?", "flat_footed": f"{_FLAT_FOOTED}|f"},
    {"fort": "f|fort(?:itude)?", "ref": "r|ref(?:lex)?", "will": "w|will?"},
)
_JOINED_LABEL = "|".join(label for family in _LABEL_FAMILIES for label in family.values())
# Several labels and then their values, as in `AC/T/FF 16/12/14`.
COMPOUND_FIELD = (
    rf"(?:(?P<labels>(?:{_JOINED_LABEL})(?: ?/ ?(?:{_JOINED_LABEL})){{1,2}})(?:\nac)?"
    rf"|saves|saving throws){SEP}(?P<values>[-+]?\d{{1,3}}(?: ?/ ?[-+]?\d{{1,3}}){{1,2}})"
)
# Brackets are otherwise masked. These have the other two ACs, as in `AC 16 (touch 12, FF 14)`.
BRACKETED_ARMOR_CLASSES = compile_pattern(
    rf"(?<=[\d)] )\((?=(?:\d{{1,3}} )?(?:{_TOUCH}|t|{_FLAT_FOOTED})(?![a-z]))[^()]{{1,50}}\)"
)
BRACKETED_SAVES = compile_pattern(
    r"(?:(?<=[,;\n])|(?<=[,;] ))\(fort[^()]{1,16}ref[^()]{1,16}wil[^()]{1,9}\)"
)
_UNLABELLED_ARMOR_CLASSES = compile_pattern(rf" ?/ ?(\d{{1,2}}) ?/ ?(\d{{1,2}}){VALUE_END}")
# Touch plus flat-footed AC, minus AC, is 10 plus the size and deflection modifiers.
_SHARED_ARMOR_CLASS_RANGE = range(2, 21)
HP_LABEL = rf"(?<!current )(?<!temp )(?<!temporary )(?:max |total )?{HP}(?: max)?{SEP}{HP_VALUE}"
HP_LABELS = (
    rf"max(?:imum)? {HP}{SEP}{HP_VALUE}",
    HP_LABEL,
    rf"(?:hit dice|hd)(?P<unparsed>[^()]{{0,60}})\((?P<current>){VALUE} ?hp\)",
    rf"(?:hit dice|hd){SEP}(?P<unparsed>\d+d[-+\dd\x20]{{1,40}})\((?P<current>){VALUE}\)",
    rf"(?<!/)(?:(?P<current>\d{{1,4}}) ?/ ?)?(?P<value>\d{{1,4}})\x20?{HP}\b",
)


def parse_compound_field(match: Match) -> dict[str, int]:
    """Return the figures of a `COMPOUND_FIELD`, or none unless each label has its own value."""
    labels = [label.strip() for label in (match["labels"] or "fort/ref/will").split("/")]
    values = list(map(int, match["values"].split("/")))
    for family in _LABEL_FAMILIES:
        names = [
            name
            for label in labels
            for name, pattern in family.items()
            if compile_pattern(pattern).fullmatch(label)
        ]
        if len(set(names)) == len(labels) == len(values):
            return dict(zip(names, values, strict=True))
    return {}


def parse_unlabelled_armor_classes(ac_match: Match) -> tuple[dict[str, int], int]:
    """Return the figures of `AC 18/14/14`, if the numbers allow that order, and the end offset."""
    if match := _UNLABELLED_ARMOR_CLASSES.match(ac_match.string, ac_match.end()):
        ac, touch, flat_footed = map(int, (ac_match["value"], *match.groups()))
        if max(touch, flat_footed) <= ac and touch + flat_footed - ac in _SHARED_ARMOR_CLASS_RANGE:
            return {"ac": ac, "touch": touch, "flat_footed": flat_footed}, match.end()
    return {}, ac_match.end()
