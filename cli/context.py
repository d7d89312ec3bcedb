"""`CliContext`, click's context object: the global options and the open campaign."""

import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

import click

from decklog.application.campaign import Campaign
from decklog.application.types import DicePrompt, StreamPosition
from decklog.cli.terminal import escape_text, show_progress

REBUILD_LABEL = "Rebuilding caches after an upgrade"


@dataclass
class CliContext:
    """The state that the commands of one process share, including those of a script or a shell."""

    db: str | None = None
    campaign_name: str | None = None
    seed: int | None = None
    use_json: bool = False
    is_quiet: bool = False
    is_nested: bool = False  # commands come from a script or the shell, not from `sys.argv`
    is_in_script: bool = False
    expected_version: StreamPosition | None = None  # the head that the shell last displayed
    prompt_for_roll: DicePrompt | None = None
    typed_args: Sequence[str] = ()  # the current command line, before any rewrite
    rephrased_line: str | None = None  # what runs in place of the typed line; printed once
    _campaign: Campaign | None = None

    @property
    def campaign(self) -> Campaign:
        """The current campaign, which is opened on first use."""
        if self._campaign is None:
            self._campaign = self.open_campaign(self.campaign_name)
        return self._campaign

    def open_campaign(self, name: str | None) -> Campaign:
        """Open the campaign `name`, showing the progress of any rebuild of its caches."""
        with show_progress(REBUILD_LABEL) as progress:
            return Campaign.open(self.db, name, seed=self.seed, progress=progress)

    def switch_campaign(self, campaign: Campaign) -> None:
        self.close()
        campaign.seed = self.seed
        self._campaign, self.campaign_name, self.expected_version = campaign, campaign.name, None

    def advance_expected_version(self) -> None:
        """Include this process's own entries in `expected_version`: it has displayed them."""
        if self.expected_version and self._campaign:
            self.expected_version = max(self.expected_version, self._campaign.last_written)

    def close(self) -> None:
        """Close the campaign. `campaign` reopens the same one, even if the default has changed."""
        if self._campaign:
            self._campaign.close()
            self.campaign_name, self._campaign = self._campaign.name, None

    def print_result(
        self, build_json: Callable[[], object], render_lines: Callable[[], Iterable[str]]
    ) -> None:
        """Print one line of JSON if `use_json` is set, or else the escaped lines of text."""
        if self.use_json:
            click.echo(json.dumps(build_json()))
        elif not self.is_quiet:
            if line := self.rephrased_line:
                self.rephrased_line = None
                click.echo(escape_text(f"Read as: {line}"))
            click.echo("\n".join(map(escape_text, render_lines())))


pass_cli_context = click.make_pass_decorator(CliContext)
