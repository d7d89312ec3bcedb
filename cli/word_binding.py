"""Joins the unquoted words of a value, like `giant squid` in `attack giant squid 15 6`.

A *binding* assigns a span of the command line to each parameter. `WordBinder` enumerates them,
longest names first, and takes the first whose action is valid and whose names resolve.
"""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import chain, islice, product
from typing import Any, NamedTuple

from decklog.actions import Action
from decklog.actions.base.field_types import EntityReference
from decklog.actions.base.parameters import Parameter
from decklog.actions.base.selectors import InterchangeableReference
from decklog.errors.exceptions import NotFoundError, Refusal
from decklog.text.formatting import join_words
lazy from decklog.application.name_matcher import NameMatcher
lazy from decklog.cli.embedded_names import (
    check_free_text,
    convert_prepositions,
    extract_name,
    join_new_names,
)
lazy from decklog.cli.option_synonyms import expand_option

ROLL_PREFIX_PATTERN = re.compile("t?[-+−]?[0-9]|_", re.IGNORECASE)
_SECRECY_WORDS = {"secret", "hidden"}
_ARTICLE = "the"
_FILLER_WORDS = {"to", "at", "each", "xp"}
_ITEM_COMMANDS = ("loot", "give", "spend")
# These bound the search. A value that is past them needs quotes.
_MAX_NAME_WORDS = 16
_MAX_WORDS = 200
_MAX_BINDINGS = 64


class Span(NamedTuple):
    """The value of `parameter`: the words at `indexes` of the command line."""

    parameter: Parameter
    indexes: Sequence[int]

    @property
    def needs_joining(self) -> bool:
        return len(self.indexes) > 1 and not self.parameter.is_variadic


type Binding = tuple[Span, ...]


class WordBinder:
    """Binds the command line `args` of one action. `get_matcher` is called only if it is needed."""

    def __init__(
        self,
        action_type: type[Action],
        parameters: Sequence[Parameter],
        args: list[str],
        get_matcher: Callable[[], NameMatcher],
    ) -> None:
        self._action_type = action_type
        self._args = args
        self._get_matcher = get_matcher
        self._positional = [
            item
            for item in parameters
            if item.is_positional or (item.is_trailing and item.usage_name not in args)
        ]
        self._options = {
            f"--{name}": parameter
            for parameter in parameters
            for name in (parameter.option_name, parameter.negative_flag)
            if name and not parameter.is_positional
        }

    def join_values(self) -> list[str]:
        """Return `args` with each value as one item. If nothing fits, click reports the error."""
        if len(self._args) > _MAX_WORDS or "--" in self._args:
            return self._args
        command_name = self._action_type.command_name
        self._args = convert_prepositions(
            command_name, self._options, self._args, lambda: self._matcher
        )
        bindings = self._list_bindings()
        if not bindings:
            original_args, self._args = self._args, self._normalize_leading_words()
            if not (bindings := self._list_bindings()):
                return original_args
        spans = self._choose_binding(bindings) if len(bindings) > 1 else bindings[0]
        for parameter, indexes in spans:
            value = (command_name, parameter.field_name, self._args, indexes)
            if new_args := join_new_names(*value) or extract_name(*value, lambda: self._matcher):
                self._args = new_args
                return self.join_values()
            words = [self._args[index] for index in indexes]
            check_free_text(command_name, parameter.field_name, words, lambda: self._matcher)
        args = list(self._args)
        for span in sorted(spans, key=lambda span: -span.indexes[0]):
            if span.needs_joining:
                args[span.indexes[0] : span.indexes[-1] + 1] = [self._get_text(span.indexes)]
        return args

    @cached_property
    def _matcher(self) -> NameMatcher:
        return self._get_matcher()

    def _get_text(self, indexes: Sequence[int]) -> str:
        return " ".join(self._args[index] for index in indexes)

    @property
    def _leading_count(self) -> int:
        """The number of words before the first option."""
        indexes = (index for index, word in enumerate(self._args) if word.startswith("--"))
        return next(indexes, len(self._args))

    def _normalize_leading_words(self) -> list[str]:
        """Drop fillers, as in `skip to contest`, and add a switch's dashes: `attack p1 miss`."""
        count = self._leading_count
        words = [word for word in self._args[:count] if word not in _FILLER_WORDS]
        switches: list[str] = []
        while len(words) > 1:
            name = f"--{words[-1]}"
            name = name if name in self._options else expand_option(name, self._options)[0]
            if name not in self._options or self._options[name].kind != "switch":
                break
            switches.append(name)
            words.pop()
        return [*words, *switches, *self._args[count:]]

    def _list_bindings(self) -> list[Binding]:
        return list(islice(self._iterate_bindings(), _MAX_BINDINGS))

    def _iterate_bindings(self) -> Iterator[Binding]:
        word_indexes: list[int] = []  # of all that is not an option's name
        option_runs: list[tuple[Parameter, list[int]]] = []  # each with the words up to the next
        run: list[int] = []
        for index, argument in enumerate(self._args):
            is_value = bool(option_runs) and run is option_runs[-1][1] and not run
            if is_value or not argument.startswith("--"):
                word_indexes.append(index)
                run.append(index)
                continue
            run = []
            parameter = self._options.get(argument.lower())
            if parameter and parameter.kind != "switch":
                option_runs.append((parameter, run))
        choices = [
            [Span(parameter, run[:length]) for length in self._list_option_lengths(parameter, run)]
            for parameter, run in option_runs
            if run
        ]
        for option_spans in islice(product(*choices), _MAX_BINDINGS):
            used_indexes = {index for span in option_spans for index in span.indexes}
            indexes = [index for index in word_indexes if index not in used_indexes]
            for binding in self._bind_positional(self._positional, indexes):
                yield (*binding, *option_spans)

    def _bind_positional(
        self, parameters: list[Parameter], indexes: list[int]
    ) -> Iterator[Binding]:
        if not (parameters and indexes):
            if not indexes and not any(
                item.is_required and item.kind != "file" for item in parameters
            ):
                yield ()
            return
        parameter, *later_parameters = parameters
        if parameter.is_variadic:
            yield (Span(parameter, indexes),)
            return
        for length in self._list_positional_lengths(parameter, indexes):
            is_repeated = parameter.is_repeatable and length < len(indexes)
            remaining = parameters if is_repeated else later_parameters
            for binding in self._bind_positional(remaining, indexes[length:]):
                yield (Span(parameter, indexes[:length]), *binding)
        if later_parameters and later_parameters[0].is_required and not parameter.is_required:
            # As in `[SHIP] NAME`. A misspelled ship must not become part of the name.
            reference, word = parameter.entity_reference, self._args[indexes[0]]
            if (
                len(indexes) == 1
                or word.lower() == _ARTICLE
                or not (reference and self._matcher.has_similar_name(reference, word))
            ):
                yield from self._bind_positional(later_parameters, indexes)

    def _list_positional_lengths(self, parameter: Parameter, indexes: list[int]) -> list[int]:
        """Return the word counts that `parameter` can take from `indexes`, the likeliest first."""
        # Only adjacent words are joined: an option between two ends the value.
        candidates = enumerate(indexes[:_MAX_NAME_WORDS], indexes[0])
        words = [self._args[index] for expected, index in candidates if index == expected]
        if parameter.kind == "name" and parameter.entity_reference:
            return self._list_name_lengths(parameter.entity_reference, words)
        if parameter.kind == "text":
            return [1, *(n for n in range(2, len(words) + 1) if self._is_new_name(words[:n]))]
        return [1] if parameter.kind != "dice" or ROLL_PREFIX_PATTERN.match(words[0]) else []

    def _list_option_lengths(self, parameter: Parameter, indexes: list[int]) -> list[int]:
        """Return the word counts that an option can take from `indexes`, the likeliest first."""
        words = [self._args[index] for index in indexes]
        if parameter.kind == "name" and parameter.entity_reference:
            return self._list_name_lengths(parameter.entity_reference, words) or [1]
        if parameter.kind != "text" or words[-1].lower() in _SECRECY_WORDS:
            return [1]
        # A variadic argument would accept the words too, but it is complete before this option.
        has_variadic = any(item.is_variadic for item in self._positional)
        is_complete = has_variadic and self._leading_count >= len(self._positional)
        if any(item.is_free_text for item in self._positional):
            # After free text, a reason's words could equally be more of that text, unless that
            # is a list of items.
            is_ambiguous = (
                parameter.field_name == "reason"
                and self._action_type.command_name not in _ITEM_COMMANDS
            )
            return [len(words) if is_complete and not is_ambiguous else 1]
        lengths = list(range(1, len(words) + 1))
        if is_complete:
            lengths.insert(0, lengths.pop())
        return lengths

    def _list_name_lengths(self, reference: EntityReference, words: list[str]) -> list[int]:
        lengths = []
        for length in range(min(len(words), _MAX_NAME_WORDS), 1, -1):
            previous_word, word = words[length - 2 : length]
            if ROLL_PREFIX_PATTERN.match(word) and previous_word[-1:].isdigit():
                continue  # a die, as in `p1 14`. This also spares most commands any look-up
            query = " ".join(words[:length])
            if self._matcher.has_match(reference, query):
                lengths.append(length)
                if self._matcher.is_list(reference, query):
                    return lengths
        if words[0].lower() != _ARTICLE:
            lengths.append(1)
        if isinstance(reference, InterchangeableReference):
            # In `fire gull ballista 12 15`, 12 is a die, even if there is a ballista 12.
            lengths.sort(key=lambda length: length > 1 and words[length - 1].isdecimal())
        return lengths

    def _is_new_name(self, words: list[str]) -> bool:
        """Return whether `words` read as one name, and not as `Mara 30` or `Gull hidden` do."""
        first_word, last_word = words[0], words[-1]
        has_case = first_word[:1].isalpha() and first_word.lower() != _ARTICLE
        return (
            first_word not in _FILLER_WORDS
            and all(word[:1].isalpha() for word in words[1:])
            and not any(" " in word for word in words)
            and f"--{last_word.lower()}" not in self._options
            and not (has_case and first_word[0].isupper() != last_word[0].isupper())
        )

    def _choose_binding(self, bindings: list[Binding]) -> Binding:
        """Return the first valid binding. Raise if another one names other ships or people.

        If none is valid, return the one that gives the most relevant error.
        """
        parsed: list[Binding] = []
        resolved: dict[tuple[str, ...], Binding] = {}
        for binding in bindings:
            with suppress(Refusal):
                action = self._action_type.model_validate(self._collect_arguments(binding))
                parsed.append(binding)
                names = tuple(self._matcher.list_named_entities(action))
                if not any(span.needs_joining for span in binding):
                    return resolved.get(names, binding)  # joining never changes who is meant
                resolved.setdefault(names, binding)
        if len(resolved) > 1:
            readings = ", or ".join(join_words(names, "and") for names in resolved)
            raise NotFoundError(f"That could name {readings}.", "Put quotes round each name.")
        return next(chain(resolved.values(), parsed, bindings))

    def _collect_arguments(self, binding: Binding) -> dict[str, Any]:
        # A file is not read yet, so its parameter's name stands in for the content.
        arguments: dict[str, Any] = {
            item.field_name: item.field_name for item in self._positional if item.kind == "file"
        }
        for parameter, indexes in binding:
            name, text = parameter.field_name, self._get_text(indexes)
            arguments[name] = (*arguments.get(name, ()), text) if parameter.is_repeatable else text
        return arguments
