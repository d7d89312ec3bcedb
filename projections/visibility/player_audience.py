"""The players as viewers of a replay, with a cache of what they see."""

from dataclasses import dataclass, field

from decklog import events as ev
from decklog.events import Id
from decklog.projections.audience import Audience, is_party
from decklog.projections.sides import format_encounter_title
from decklog.projections.state import Encounter

# The frequent events whose folds change no sheet and no encounter's members. They can make someone
# known, but never unknown. Any other type clears the cache, so a new one is safe by default.
CACHE_PRESERVING_TYPES = {
    *(ev.Rolled, ev.TurnBegan, ev.TimePassed, ev.ClockTicked, ev.Noted, ev.Explained),
    *(ev.SuccessGained, ev.SuccessNegated, ev.RollWon, ev.RoundTied, ev.RangeReached),
    *(ev.BatteryReadied, ev.EngineFired, ev.CrewFired, ev.PartDamaged, ev.CrewChanged),
    *(ev.ModifierAdded, ev.ModifierEnded, ev.ModifiersAged, ev.EngineMounted),
    *(ev.ConditionAdded, ev.ConditionAged, ev.ConditionEnded, ev.PartStateChanged),
    *(ev.PersonAttacked, ev.PersonDamaged, ev.PersonStateChanged, ev.TallyChanged),
}


class _Cache:
    def __init__(self) -> None:
        self.clear()

    def clear(self) -> None:
        self.known_ids: set[Id | None] = {None}
        self.is_party_by_id: dict[Id | None, bool] = {None: True}
        self.encounter: Encounter | None = None  # one that is visible
        self.title: str | None = None


@dataclass(frozen=True)
class PlayerAudience(Audience):
    """Caches only the answers that no event of `CACHE_PRESERVING_TYPES` can change.

    Call `clear_cache` after any other change to `state`.
    """

    is_gm: bool = False
    _cache: _Cache = field(default_factory=_Cache, init=False, compare=False, repr=False)

    def clear_cache(self) -> None:
        self._cache.clear()

    def can_see(self, *entity_ids: Id | None) -> bool:
        known_ids = self._cache.known_ids
        if known_ids.issuperset(entity_ids):
            return True
        if is_visible := super().can_see(*entity_ids):
            known_ids.update(entity_ids)
        return is_visible

    def can_meet(self, *entity_ids: Id | None) -> bool:
        return self._cache.known_ids.issuperset(entity_ids) or super().can_meet(*entity_ids)

    def can_see_encounter(self, encounter: Encounter) -> bool:
        if encounter is self._cache.encounter:
            return True
        if is_visible := super().can_see_encounter(encounter):
            self._cache.encounter = encounter
        return is_visible

    def are_party(self, person_id: Id | None, ship_id: Id | None) -> bool:
        """Return whether both are the players' own. None is ignored."""
        is_party_by_id = self._cache.is_party_by_id
        for id_ in (person_id, ship_id):
            if id_ not in is_party_by_id:
                is_party_by_id[id_] = is_party(self.state, id_)
            if not is_party_by_id[id_]:
                return False
        return True

    def get_encounter_title(self) -> str | None:
        """Return the title of the latest encounter, or None if the players cannot see it."""
        if self._cache.title:
            return self._cache.title
        encounter = self.state.encounter
        if not self.can_see_encounter(encounter):
            return None
        title = format_encounter_title(self, encounter)
        if self.can_see(*encounter.sides):  # otherwise, meeting a member can change it
            self._cache.title = title
        return title
