"""The pages of ships, people and locations."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from decklog.exporters.document import Emphasis
from decklog.exporters.wiki.careers import COUNTER_LABELS
from decklog.exporters.wiki.linking import join_links
from decklog.exporters.wiki.pages import (
    Block,
    Fact,
    Heading,
    Line,
    Link,
    Page,
    PageReference,
    Paragraph,
    RichText,
    Statistics,
    Table,
)
from decklog.exporters.wiki.site_map import SiteMap
from decklog.exporters.wiki.subjects import Milestone, Subject
from decklog.projections.status import PersonStatus, ShipStatus, Status, TallyStatus, get_part_name
from decklog.text.formatting import (
    capitalize_first,
    compress_ranges,
    format_signed,
    join_words,
    spell_number,
)

_FINAL_FATES = ("dead", "destroyed", "sunk")


class SubjectPageBuilder:
    """`status` is the audience's, at the end of the story."""

    def __init__(self, site_map: SiteMap, status: Status) -> None:
        self._site_map, self._status = site_map, status
        self._crews: dict[Subject | None, list[PageReference]] = defaultdict(list)
        self._visitors: dict[tuple[Subject, str], list[PageReference]] = defaultdict(list)
        for subject, reference in site_map.references.items():
            for location in subject.locations:
                self._visitors[location, subject.kind].append(reference)
            if subject.name in status["people"] and not subject.is_retired:
                self._crews[subject.ship].append(reference)
        self._notes: dict[PageReference, list[Paragraph]] = defaultdict(list)
        for scene in (scene for session in site_map.sessions for scene in session.scenes):
            for note in scene.notes:
                text = site_map.link_mentions(note.text, note.position)
                date = f", {note.date}" if note.date else ""
                source = Line((site_map.link_session(note.session_index), date), Emphasis.DETAIL)
                paragraph = Paragraph(None, note.is_secret, [Line(text, Emphasis.NOTE), source])
                targets = {span.target for span in text if isinstance(span, Link)}
                if isinstance(scene.location, Subject) and note in scene.local_notes:
                    targets.add(site_map.references[scene.location])
                for target in targets:
                    self._notes[target].append(paragraph)

    def build_page(self, subject: Subject) -> Page:
        """Return the page of `subject`, without its backlinks."""
        reference = self._site_map.references[subject]
        aliases = [name for name in subject.name_ranges if name != subject.name]
        if subject.group_name:
            aliases = []
        facts = [
            *self._iterate_facts(subject),
            (
                "Appears at",
                join_links(map(self._site_map.references.__getitem__, subject.locations)),
            ),
            ("Formerly", ", ".join(aliases)),
        ]
        sections: dict[str, Sequence[Block]] = {
            "Events" if subject.kind == "location" else "Career": [*self._iterate_career(subject)],
            "Arms": [*_iterate_arms(subject)],
            "Holdings": [*self._iterate_holdings(subject)],
            "Notes": self._notes[reference],
        }
        return Page(
            reference,
            summary=_format_summary(subject),
            facts=[
                Fact(label, (value,) if isinstance(value, str) else value)
                for label, value in facts
                if value
            ],
            blocks=[
                block
                for title, blocks in sections.items()
                if blocks
                for block in (Heading(2, title), *blocks)
            ],
            aliases=aliases,
            is_party=subject.is_party and not subject.is_retired,
        )

    def _iterate_facts(self, subject: Subject) -> Iterator[tuple[str, str | RichText]]:
        if subject.kind == "location":
            yield "People", join_links(self._visitors[subject, "person"])
            yield "Ships", join_links(self._visitors[subject, "ship"])
        elif subject.group_name:
            yield "Fate", _format_fates(subject)
        if not subject.status:
            return
        if subject.ship:
            label = "Former ship" if subject.is_retired else "Ship"
            yield label, (self._site_map.link_subject(subject.ship),)
        if subject.is_retired:  # its status is out of date
            fate = next((fate for fate in subject.fates.values() if fate in _FINAL_FATES), None)
            yield "State", fate or "no longer in the story"
        elif subject.ship_status:
            yield from _iterate_ship_facts(subject.ship_status)
            yield "Aboard", join_links(self._crews[subject])
        elif subject.person_status:
            yield from _iterate_person_facts(subject.person_status)
        if subject.status.get("hidden"):
            yield "Visibility", "hidden from the players"
        elif not subject.status.get("met", True):
            yield "Visibility", "not met by the players"

    def _iterate_career(self, subject: Subject) -> Iterator[Block]:
        counters, site_map = subject.counters, self._site_map
        labels = [label for label in COUNTER_LABELS if counters[label]]
        if labels:
            yield Statistics([Fact(label, (f"{counters[label]:,}",)) for label in labels])
        if subject.spell_counts:
            spells = (
                f"{spell} ×{count}" if count > 1 else spell
                for spell, count in subject.spell_counts.most_common()
            )
            yield Paragraph(None, False, [Line((f"Spells: {', '.join(spells)}.",))])
        rows = [
            (
                (site_map.link_session(item.session_index),),
                (item.date or "",),
                _remove_links(site_map.link_milestone(item), site_map.references[subject]),
            )
            for item in _remove_repeats(subject.milestones)
        ]
        if rows:
            yield build_table(("Session", "Date", "Event"), rows)

    def _iterate_holdings(self, subject: Subject) -> Iterator[Block]:
        if subject.status and not subject.is_retired:
            rows = [
                ((tally["name"],), (format_balance(tally),))
                for tally in self._status["tallies"]
                if subject.name == (tally["person"] or tally["ship"])
            ]
            if rows:
                yield Table(("Tally", "Balance"), rows, numeric_columns=(1,))


def _remove_repeats(milestones: Iterable[Milestone]) -> Iterator[Milestone]:
    """Yield the first of each run of `milestones` that would make identical rows."""
    for _, run in groupby(milestones, lambda item: item._replace(position=0)):
        yield next(run)


def _remove_links(text: RichText, target: PageReference) -> RichText:
    return [
        span.text if isinstance(span, Link) and span.target == target else span for span in text
    ]


def build_table(
    head: Sequence[str], rows: Sequence[Sequence[RichText]], numeric_labels: Iterable[str] = ()
) -> Table:
    """Return a table without the columns that are empty in all `rows`."""
    indexes = [index for index in range(len(head)) if any(any(row[index]) for row in rows)]
    head = [head[index] for index in indexes]
    return Table(
        head,
        [[row[index] for index in indexes] for row in rows],
        [*map(head.index, numeric_labels)],
    )


def format_balance(tally: TallyStatus) -> str:
    maximum = f" of {tally['max']:,}" if "max" in tally else ""
    return f"{tally['value']:,}{maximum}{' (secret)' if tally.get('hidden') else ''}"


def _format_summary(subject: Subject) -> str:
    if subject.group_name:
        return f"A group of {spell_number(len(subject.fates))}"
    if subject.ship_status:
        suffix = ", no longer in the story" if subject.is_retired else ""
        return capitalize_first(subject.ship_status["type"].replace("-", " ")) + suffix
    text = join_words(subject.person_status["roles"]) if subject.person_status else ""
    if subject.ship:
        ship_name = (subject.is_retired and subject.former_ship_name) or subject.ship.title
        text = f"{text} of {ship_name}" if text else f"aboard {ship_name}"
    if subject.is_retired:
        text = f"formerly {text}" if text else "no longer in the story"
    return capitalize_first(text)


def _iterate_ship_facts(ship: ShipStatus) -> Iterator[tuple[str, str]]:
    if ship["crippled_by"] == "sunk":
        yield "State", "sunk"
        return
    for name, part in ship["parts"].items():
        yield (
            get_part_name(ship, name).capitalize(),
            f"{part['hp']:,} of {part['max']:,}" if "hp" in part else part["condition"],
        )
    yield "Crew", f"{ship['crew']:,}" if "crew" in ship else ship["crew_condition"]


def _iterate_person_facts(person: PersonStatus) -> Iterator[tuple[str, str]]:
    figures = person.get("figures", {})
    yield "Player", str(figures.get("player", ""))
    yield "Level", str(figures.get("level", ""))
    yield "State", person["condition"] + (", a prisoner" if person.get("prisoner") else "")
    if "hp" in person and person["state"] != "dead":
        yield "Hit points", f"{person['hp']:,} of {person['max']:,}"
    yield "AC", str(person.get("ac", ""))


def _format_fates(group: Subject) -> str:
    """Return text like `one dead and two down`, as the audience last saw the members."""
    counts = Counter(filter(None, group.fates.values()))
    return join_words(f"{spell_number(count)} {fate}" for fate, count in counts.most_common())


def _iterate_arms(subject: Subject) -> Iterator[Table]:
    """Yield the engines or the weapons of `subject`, if the audience knows any."""
    if subject.group_name or subject.is_retired:
        return
    if subject.ship_status and (engines := subject.ship_status.get("engines")):
        names: dict[tuple[str, str], list[str]] = defaultdict(list)
        for name, engine in engines.items():
            names[format_signed(engine["attack"]), engine["damage"]].append(name)
        rows = [
            [(cell,) for cell in (", ".join(compress_ranges(items)), *figures)]
            for figures, items in names.items()
        ]
        yield build_table(("Engines", "Attack", "Damage"), rows)
    elif subject.person_status and (weapons := subject.person_status.get("weapons")):
        rows = [[(name,), (details,)] for name, details in weapons.items()]
        yield build_table(("Weapon", "Details"), rows)
