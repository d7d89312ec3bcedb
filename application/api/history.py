"""The methods of `Campaign` that look into its past through the summaries."""

from collections.abc import Mapping
from typing import TextIO

from decklog.application.api.base import CampaignBase
lazy from decklog.application.queries.directory import SUBJECT_KINDS, Directory
lazy from decklog.application.queries.sheet import Sheet, build_sheet
lazy from decklog.application.queries.statement import build_balances, build_statement
lazy from decklog.exporters.statement_csv import write_statement_csv
lazy from decklog.projections.history.careers import Career, build_career
lazy from decklog.projections.history.mentions import Mention
lazy from decklog.projections.history.sessions import History, build_history
lazy from decklog.projections.history.ships_log import ShipsLog, build_ships_log
lazy from decklog.projections.history.statements import Balances, Statement
lazy from decklog.projections.history.statistics import Statistics, build_campaign_statistics
lazy from decklog.projections.history.subjects import SubjectKind

SHEET_LENGTH = 10
STATEMENT_LENGTH = 50


class HistoryMethods(CampaignBase):
    def history(self, *, last: int | None = None) -> History:
        """Return every game session and encounter, with its outcome.

        `last` limits them to those of the latest entries, up to that many.
        """
        return build_history(self._open_directory().reader, last)

    def get_ships_log(self, *, last: int | None = None) -> ShipsLog:
        """Return the sessions, arrivals, encounters, tallies and notes of each in-game day.

        `last` limits them to those of the latest entries, up to that many.
        """
        directory = self._open_directory()
        return build_ships_log(directory.reader, directory.create_mention_finder(), last)

    def career(self, name: str) -> Career:
        """Return the whole record of the ship or person `name`, who may be retired."""
        directory = self._open_directory()
        subject = directory.resolve(name, ("ship", "person"))
        return build_career(directory.reader, subject.id, last=None)[0]

    def stats(self) -> Statistics:
        """Return statistics on chases, damage, critical hits, prizes and each roller's dice."""
        return build_campaign_statistics(self._open_directory().reader.index)

    def get_sheet(
        self,
        name: str,
        *,
        kind: SubjectKind | None = None,
        player: bool = False,
        last: int | None = SHEET_LENGTH,
    ) -> Sheet:
        """Return what is known of the ship, person, location or tally `name`, in play or not.

        `kind` selects among namesakes. `last` limits each list of the past, unless it is None. With
        `player`, return only what the players may see.
        """
        directory = self._open_directory(player)
        subject = directory.resolve(name, (kind,) if kind else SUBJECT_KINDS)
        return build_sheet(directory, subject, last)

    def list_sheet_names(self) -> list[str]:
        """Return the names of the ships, people and tallies in play, and of every location."""
        return [subject.name for subject in self._open_directory().current_subjects]

    def get_statement(
        self,
        name: str | None = None,
        *,
        holder: str | None = None,
        player: bool = False,
        last: int | None = STATEMENT_LENGTH,
    ) -> Statement:
        """Return the `last` changes of the tally or the holder `name`, or of every tally.

        A holder is a ship, a person or "campaign", and `holder` limits a tally's changes to one.
        `last=None` returns all. With `player`, return only what the players may see.
        """
        return build_statement(self._open_directory(player), name, holder, last)

    def get_balances(
        self, name: str | None = None, *, holder: str | None = None, last: int | None = None
    ) -> Balances | None:
        """Return one holder's balance over time: of a tally, or else the worth of their coins.

        `name`, `holder` and `last` are as for `get_statement`. The default holder is the campaign,
        or else the first who has any. Return None if the balance never changed.
        """
        return build_balances(self._open_directory(), name, holder, last)

    def find_mentions(self, texts: Mapping[int, str]) -> dict[int, list[Mention]]:
        """Return what each of `texts` mentions, as a note in the entry whose number is its key."""
        finder = self._open_directory().create_mention_finder()
        return {entry: finder.find_mentions(text, entry) for entry, text in texts.items()}

    def export_statement(
        self,
        out: TextIO,
        name: str | None = None,
        *,
        holder: str | None = None,
        player: bool = False,
    ) -> None:
        """Write the whole statement of `name` and `holder` to `out` as CSV."""
        lines = self.get_statement(name, holder=holder, player=player, last=None)["lines"]
        write_statement_csv(out, lines, is_gm=not player)

    def _open_directory(self, player: bool = False) -> Directory:
        return Directory(self._repository, self.head, is_gm=not player)
