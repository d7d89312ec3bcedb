"""`Rulebook`, which parses and validates each section on first access.

A one-shot command therefore pays only for the sections that it reads.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any, Literal

from pydantic import TypeAdapter, ValidationError

from decklog import events as ev
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command
from decklog.rules.rulebook import models
from decklog.rules.rulebook.errors import convert_rulebook_error
from decklog.rules.rulebook.parser import RulebookTables, flatten_tables, select_section_tables


class Section[T]:
    """A descriptor for the tables under one top-level key, cached in each `Rulebook`.

    `system_keys` are the keys that only some game systems have, each with its value in the others.
    A system has those that its built-in tables use.
    """

    def __init__(self, schema: type[T], **system_keys: object) -> None:
        self._schema: Any = schema
        self._system_keys = system_keys

    def __set_name__(self, owner: type, name: str) -> None:
        self._name = name

    @cached_property
    def _adapter(self) -> TypeAdapter[dict[str, T]]:
        # The outer dict puts the section's name in the location of a validation error.
        return TypeAdapter(dict[str, self._schema])  # type: ignore[name-defined]

    def __get__(self, rulebook: Rulebook, owner: type | None = None) -> T:
        base_tables = rulebook.read_base_tables(self._name)
        overrides = select_section_tables(rulebook.overrides, self._name)
        absent_values = self._find_absent_values(base_tables)
        for heading, table in overrides.items():
            if key := min(table.keys() & absent_values, default=None):
                label = f"{heading}.{key.replace('_', '-')}"
                raise InvalidInputError(f"Unknown key {label}.", "It is another game system's.")
        document = _merge_tables(base_tables, overrides, absent_values)
        document.setdefault(self._name, {})
        try:
            section = self._adapter.validate_python(document)[self._name]
        except ValidationError as error:
            raise convert_rulebook_error(error, base_tables) from None
        vars(rulebook)[self._name] = section  # shadows this non-data descriptor
        return section

    def dump_tables(self, rulebook: Rulebook) -> RulebookTables:
        document = self._adapter.dump_python({self._name: getattr(rulebook, self._name)})
        absent_values = self._find_absent_values(rulebook.read_base_tables(self._name))
        return {
            heading: {key: value for key, value in table.items() if key not in absent_values}
            for heading, table in flatten_tables(document)
            if document[self._name]  # a game system may lack the whole section
        }

    def _find_absent_values(self, base_tables: RulebookTables) -> dict[str, object]:
        return {
            key: value
            for key, value in self._system_keys.items()
            if not any(key in table for table in base_tables.values())
        }


@dataclass(frozen=True, eq=False)
class Rulebook:
    read_base_tables: Callable[[str], RulebookTables]  # takes a section's name
    overrides: RulebookTables

    settings = Section(models.Settings, srd=None)
    chase = Section(models.ChaseRules)
    approach = Section(models.ApproachRules)
    damage = Section(
        models.DamageRules,
        broken_structure_penalty=0,
        nonlethal_penalty=0,
        ranged_percent=100,
        adamantine_hardness=0,
    )
    ship = Section(dict[str, models.ShipType], hardness=None, threshold=None)
    part = Section(
        dict[Literal["sails", "oars", "tiller"], models.PartType], hardness=None, threshold=None
    )
    engine = Section(dict[str, models.EngineType], attack=0, dc=0)
    spell = Section(dict[ev.SpellRange, models.SpellReach], more_feet=0, levels=1)
    weapons = Section(dict[str, models.WordList])
    creature = Section(dict[str, models.CreatureType])
    immunity = Section(dict[str, models.WordList])
    trait = Section(dict[str, models.WordList])
    coin = Section(dict[str, models.CoinType])
    xp = Section(models.XpAwards, zero=None, sixth=None, third=None)
    situation = Section(
        dict[str, models.Situation],
        advantage=False,
        disadvantage=False,
        near=False,
        far=False,
        except_melee="",
    )
    condition = Section(
        dict[str, models.ConditionType],
        advantage="",
        disadvantage="",
        failure="",
        critical="",
        bonus="",
        bonus_on="",
    )


SECTIONS = {name: value for name, value in vars(Rulebook).items() if isinstance(value, Section)}


def flatten_rulebook(rulebook: Rulebook) -> RulebookTables:
    """Return the tables of every section, with their defaults."""
    return {
        heading: table
        for section in SECTIONS.values()
        for heading, table in section.dump_tables(rulebook).items()
    }


def _merge_tables(
    base_tables: RulebookTables, overrides: RulebookTables, common_values: dict[str, object]
) -> dict[str, Any]:
    """Return both as one nested document, in which the values of `overrides` take precedence.

    Each table also gets `common_values`.
    """
    document: dict[str, Any] = {}
    for heading, values in (*base_tables.items(), *overrides.items()):
        table = document
        for key in heading.split("."):
            table = table.setdefault(key, {})
            if not isinstance(table, dict):
                raise InvalidInputError(
                    f"{heading} must be a single value, not a table.",
                    t"See {cite_command('rulebook export')}.",
                )
        table.update(values | common_values)
    return document
