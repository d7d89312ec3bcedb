"""The end of a recap: what was gained and spent, new levels, and how the party stands."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence

from decklog import events as ev
from decklog.projections.amounts import add_amounts
from decklog.projections.debts import DEBT_INFIX
from decklog.projections.narrative.recap.names import format_names
from decklog.projections.narrative.recap.transactions import (
    Amounts,
    CoinTable,
    compute_flows,
    format_amounts,
    list_changes,
)
from decklog.projections.narrative.records import EventRecord, SheetChange, SheetChangeRecord
from decklog.projections.status import ShipStatus, Status, get_part_name
from decklog.text.formatting import capitalize_first, format_count, join_words

type _Holding = tuple[str | None, str]  # the owner's name, or None for the campaign, and the tally

_SHIP_EVENT_TYPES = {ev.PartDamaged, ev.PartRepaired, ev.CrewChanged, ev.PrisonersChanged}


def _rename_owner(totals: dict[_Holding, ev.Amount], old_name: str, new_name: str) -> None:
    for owner_name, name in [key for key in totals if key[0] == old_name]:
        amount = totals.pop((owner_name, name))
        totals[new_name, name] = add_amounts(totals.get((new_name, name), 0), amount)


class FlowTotals:
    """The sums of what enters and leaves the party's holdings."""

    def __init__(self, coins: CoinTable) -> None:
        self._coins = coins
        self._gains: dict[_Holding, ev.Amount] = {}
        self._costs: dict[_Holding, ev.Amount] = {}
        self._has_loss = False  # a cost that is no payment

    def add_changes(self, changes: Sequence[ev.TallyChanged]) -> None:
        """Add the changes of one entry, but no items that are bought or sold: its day has those."""
        flows = compute_flows(changes, self._coins)
        is_trade = {flow.cause for flow in flows} == {"spend", "loot"}
        for owner_name, name, amount, cause in flows:
            if not is_trade or self._coins.find(name):
                totals = self._gains if amount > 0 else self._costs
                totals[owner_name, name] = add_amounts(
                    totals.get((owner_name, name), 0), abs(amount)
                )
                self._has_loss |= amount < 0 and cause != "spend"
        self._transfer_gains(changes)

    def _transfer_gains(self, changes: Sequence[ev.TallyChanged]) -> None:
        """Move the gain of each item that `changes` give away to its recipient."""
        gifts = [item for item in changes if item.cause == "give"]
        giver_names = {item.name: item.subject_id for item in gifts if item.change < 0}
        for gift in gifts:
            if gift.change < 0 or gift.name not in giver_names or self._coins.find(gift.name):
                continue
            source, target = (giver_names[gift.name], gift.name), (gift.subject_id, gift.name)
            if amount := min(gift.change, self._gains.get(source, 0)):
                if remainder := add_amounts(self._gains.pop(source), -amount):
                    self._gains[source] = remainder
                self._gains[target] = add_amounts(self._gains.get(target, 0), amount)

    def rename_owner(self, old_name: str, new_name: str) -> None:
        for totals in (self._gains, self._costs):
            _rename_owner(totals, old_name, new_name)

    def format_totals(
        self, player_names: Collection[str], adverb: str = "", gain_label: str = ""
    ) -> Iterator[str]:
        """Yield a sentence for the gains and one for the costs. `adverb` follows its verb.

        `gain_label` replaces the verb and the adverb of the gains.
        """
        cost_label = "Spent or lost" if self._has_loss else "Spent"
        for label, preposition, totals in (
            (gain_label or f"Gained{adverb}", "for", self._gains),
            (cost_label + adverb, "by", self._costs),
        ):
            if totals:
                phrases = self._format_shares(totals, preposition, player_names)
                yield f"{label}: {'; '.join(phrases)}."

    def _format_shares(
        self, totals: Mapping[_Holding, ev.Amount], preposition: str, player_names: Collection[str]
    ) -> Iterator[str]:
        """Yield the campaign's amounts, and then those of each set of owners with equal ones."""
        owners: dict[tuple[str, ev.Amount], list[str]] = defaultdict(list)
        shares: dict[tuple[str, ...], Amounts] = defaultdict(dict)
        for (owner_name, name), amount in totals.items():
            if owner_name:
                owners[name, amount].append(owner_name)
            else:
                shares[()][name] = amount
        for (name, amount), owner_names in owners.items():
            shares[tuple(owner_names)][name] = amount
        for names, amounts in shares.items():
            phrase = format_amounts(amounts, self._coins) + (" each" if len(names) > 1 else "")
            is_implied = not names or (len(names) > 1 and {*names} == {*player_names})
            yield phrase if is_implied else f"{phrase} {preposition} {format_names(names)}"


class SessionTotals:
    def __init__(self, coins: CoinTable) -> None:
        self._coins = coins
        self._flows = FlowTotals(coins)
        self._setup_flows = FlowTotals(coins)
        self._levels: dict[str, int | str | None] = {}  # by name
        self._changed_ship_names: set[str] = set()
        self._net_changes: dict[_Holding, ev.Amount] = defaultdict(int)

    def end_setup(self) -> None:
        """Keep the flows so far apart, as opening balances, and forget the other changes."""
        self._setup_flows, self._flows = self._flows, FlowTotals(self._coins)
        self._levels, self._changed_ship_names = {}, set()
        self._net_changes.clear()

    def add_records(self, records: Sequence[EventRecord], event_types: Collection[type]) -> None:
        """Add the `records` of one entry, which has `event_types`."""
        for record in records:
            event = record.event
            if type(event) in _SHIP_EVENT_TYPES:
                self._changed_ship_names.add(record.subject_name or "")
            elif type(event) is ev.TallyChanged and event.change:
                key = event.subject_id, event.name
                self._net_changes[key] = add_amounts(self._net_changes[key], event.change)
            elif type(record) is SheetChangeRecord:
                self._add_sheet_change(record)
        if ev.TallyChanged in event_types:
            # A change with a `session` belongs to the recap of that one.
            self._flows.add_changes([event for event in list_changes(records) if not event.session])

    def _add_sheet_change(self, record: SheetChangeRecord) -> None:
        old_name, new_name = record.subject_name or "", record.new_name
        if record.change is SheetChange.LEVEL_GAINED:
            self._levels[new_name] = record.new_value
        elif record.change is SheetChange.JOINED_PARTY:
            self._changed_ship_names.add(new_name)
        elif old_name != new_name:  # records have no ids
            self._flows.rename_owner(old_name, new_name)
            if old_name in self._levels:
                self._levels[new_name] = self._levels.pop(old_name)
            if old_name in self._changed_ship_names:
                self._changed_ship_names.add(new_name)
            _rename_owner(self._net_changes, old_name, new_name)

    def format_totals(self, status: Status, player_names: Collection[str]) -> list[str]:
        """Return up to two paragraphs: the changes, and the state in the players' `status`."""
        changes = (
            *self._setup_flows.format_totals(player_names, " beforehand", "Started with"),
            *self._flows.format_totals(player_names),
            *self._format_levels(),
        )
        state = (*self._format_ships(status), *self._format_balances(status))
        return [" ".join(map(capitalize_first, texts)) for texts in (changes, state) if texts]

    def _format_levels(self) -> Iterator[str]:
        for level in dict.fromkeys(self._levels.values()):
            names = [name for name, value in self._levels.items() if value == level]
            yield f"{format_names(names)} {'reach' if len(names) > 1 else 'reaches'} level {level}."

    def _format_ships(self, status: Status) -> Iterator[str]:
        for name, ship in status["ships"].items():
            if ship["party"]:
                holdings = self._get_changed_balances(status, name)
                if holdings or name in self._changed_ship_names:
                    cargo = f"; {format_amounts(holdings, self._coins)}" if holdings else ""
                    yield f"{name}: {', '.join(_format_ship_state(ship))}{cargo}."

    def _get_changed_balances(self, status: Status, ship_name: str | None) -> Amounts:
        """Return those of a ship or the campaign that changed, and neither start nor end at 0."""
        return {
            tally["name"]: tally["value"]
            for tally in status["tallies"]
            if (tally["ship"], tally["person"]) == (ship_name, None)
            and tally["value"] != self._net_changes.get((ship_name, tally["name"]), tally["value"])
            and tally["value"]
            and DEBT_INFIX not in tally["name"]
        }

    def _format_balances(self, status: Status) -> Iterator[str]:
        is_coin = self._coins.find
        if any(is_coin(name) for owner, name in self._net_changes if not owner):
            purse = {
                tally["name"]: tally["value"]
                for tally in status["tallies"]
                if not (tally["ship"] or tally["person"]) and tally["value"]
                if is_coin(tally["name"])
            }
            yield f"In the purse: {format_amounts(purse, self._coins) or 'nothing'}."
        balances = self._get_changed_balances(status, None)
        if others := {name: value for name, value in balances.items() if not is_coin(name)}:
            yield f"The party now holds {format_amounts(others, self._coins)}."
        if any(DEBT_INFIX in name for _, name in self._net_changes):
            for tally in status["tallies"]:
                unit, _, creditor_name = tally["name"].partition(DEBT_INFIX)
                if creditor_name and tally["value"] < 0:
                    debt = format_amounts({unit: -tally["value"]}, self._coins)
                    debtor_name = tally["person"] or tally["ship"] or "the party"
                    yield f"{debtor_name} owes {debt} to {creditor_name}."


def _format_ship_state(ship: ShipStatus) -> Iterator[str]:
    if ship["crippled_by"] == "sunk":
        yield "sunk"
        return
    for part_name, part in ship["parts"].items():
        if part["hp"] < part["max"]:
            yield f"{get_part_name(ship, part_name)} {part['hp']:,}/{part['max']:,}"
    counts = [format_count(ship["crew"], "hand")]
    if ship["disabled"]:
        counts.append(f"{ship['disabled']:,} more out of action")
    if prisoner_count := ship.get("prisoners"):
        counts.append(format_count(prisoner_count, "prisoner"))
    yield join_words(counts)
