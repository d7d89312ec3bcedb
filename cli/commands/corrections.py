"""The commands `undo`, `redo`, `amend`, `strike` and `declassify`."""

import click

from decklog.actions import Action
from decklog.cli.action_commands import PRECEDING_ENTRY_KEY, ActionCommand
from decklog.cli.app import LazyCommandGroup, load_command, root_group
from decklog.cli.base_command import define_command
from decklog.cli.commands.amend_options import AmendCommand, complete_option_value
from decklog.cli.context import CliContext, pass_cli_context
from decklog.cli.phrases.retry import run_with_rephrasing
from decklog.cli.rendering.replies import print_reply
from decklog.cli.terminal import show_progress
from decklog.cli.word_binding import ROLL_PREFIX_PATTERN
from decklog.errors.exceptions import InvalidInputError
from decklog.errors.message import cite_command, cite_option
lazy from decklog.application.corrections.amendment_result import Amendment, OnConflict
lazy from decklog.application.corrections.decisions import override_arguments
lazy from decklog.cli.rendering.amendments import render_amendment


def parse_entry_number(raw_value: str) -> int:
    """Parse `12`, or `#12` as the log prints it."""
    try:
        return int(raw_value.removeprefix("#"))
    except ValueError:
        raise click.BadParameter(f"'{raw_value[:60]}' is not an entry's number.") from None


_entry_argument = click.argument("entry_number", type=parse_entry_number, metavar="ENTRY")
_preview_option = click.option(
    "--preview", is_flag=True, help="Show what would change; record nothing."
)
_go_ahead_option = click.option(
    "--go-ahead", is_flag=True, help="Accept what becomes of later entries that no longer fit."
)
_secret_option = click.option(
    "--secret", is_flag=True, expose_value=False, help="Players are never told of a correction."
)
_after_option = click.option(
    "--after",
    "expected_head",
    type=int,
    metavar="ENTRY",
    help="Refuse unless this is the latest entry, as in your preview.",
)


@define_command
@click.argument("count", type=int, default=1)
@_secret_option
@pass_cli_context
def undo_actions(cli: CliContext, count: int) -> None:
    """Take back the last action, or the last COUNT."""
    print_reply(cli, cli.campaign.undo(count, expect=cli.expected_version))


@define_command
@click.argument("count", type=int, default=1)
@_secret_option
@pass_cli_context
def redo_actions(cli: CliContext, count: int) -> None:
    """Bring back what was undone, with the same dice."""
    print_reply(cli, cli.campaign.redo(count, expect=cli.expected_version))


@click.command(cls=AmendCommand, context_settings={"ignore_unknown_options": True})
@_entry_argument
@click.argument(
    "args",
    nargs=-1,
    required=True,
    type=click.UNPROCESSED,
    metavar="COMMAND...",
    shell_complete=complete_option_value,
)
@_preview_option
@_go_ahead_option
@click.option("--keep-outcome", is_flag=True, help="Correct the roll, and let its outcome stand.")
@_after_option
@click.pass_context
def amend_entry(
    ctx: click.Context,
    entry_number: int,
    args: tuple[str, ...],
    preview: bool,
    go_ahead: bool,
    keep_outcome: bool,
    expected_head: int | None,
) -> None:
    """Correct an earlier entry, and have the rest follow.

    Type the command as it should have been: `amend 12 round 14 9`. Dice that you leave out, or
    give as _, stay as they fell. Or give only what changes, with any argument as an option:
    `amend 12 --amount 9`. `amend 12 --help` lists those of entry 12.
    """
    cli: CliContext = ctx.obj
    on_conflict = _choose_conflict_policy(go_ahead, keep_outcome)

    def amend(words: list[str]) -> Amendment:
        with show_progress("Amending") as progress:
            return cli.campaign.amend(
                entry_number,
                _parse_replacement(ctx.find_root(), entry_number, words),
                on_conflict=on_conflict,
                preview=preview,
                expect=cli.expected_version if expected_head is None else expected_head,
                progress=progress,
            )

    amendment = run_with_rephrasing(
        cli, amend, list(args), load_command, entry_number=entry_number - 1
    )
    _print_amendment(cli, amendment, go_ahead)


@define_command
@_entry_argument
@click.option("--reason", help="Why, for the log.")
@_secret_option
@_preview_option
@_go_ahead_option
@_after_option
@pass_cli_context
def strike_entry(
    cli: CliContext,
    entry_number: int,
    reason: str | None,
    preview: bool,
    go_ahead: bool,
    expected_head: int | None,
) -> None:
    """Strike an earlier entry out, and have the rest follow."""
    with show_progress("Striking") as progress:
        amendment = cli.campaign.strike(
            entry_number,
            reason=reason,
            on_conflict="go-ahead" if go_ahead else "stop",
            preview=preview,
            expect=cli.expected_version if expected_head is None else expected_head,
            progress=progress,
        )
    _print_amendment(cli, amendment, go_ahead)


@define_command
@_entry_argument
@pass_cli_context
def declassify_entry(cli: CliContext, entry_number: int) -> None:
    """Let the players see a secret entry."""
    with show_progress("Declassifying") as progress:
        amendment = cli.campaign.reveal(
            entry_number, expect=cli.expected_version, progress=progress
        )
    _print_amendment(cli, amendment, go_ahead=False)


def _choose_conflict_policy(go_ahead: bool, keep_outcome: bool) -> OnConflict:
    if go_ahead and keep_outcome:
        raise InvalidInputError(
            t"{cite_option('go-ahead')} and {cite_option('keep-outcome')} are opposites.",
            "Choose one.",
        )
    if go_ahead:
        return "go-ahead"
    return "keep-outcome" if keep_outcome else "stop"


def _parse_replacement(root_ctx: click.Context, entry_number: int, args: list[str]) -> Action:
    """Parse `args` as a whole command, or as options that override those of the recorded action."""
    root_ctx.meta[PRECEDING_ENTRY_KEY] = entry_number - 1
    if args[0].startswith("--") or ROLL_PREFIX_PATTERN.match(args[0]):
        return _override_recorded_action(root_ctx, entry_number, args)
    command: click.Command | None = root_group
    name = None
    while isinstance(command, LazyCommandGroup) and args:
        name, command, args = command.resolve_command(root_ctx, args)
    if not isinstance(command, ActionCommand):
        raise InvalidInputError(
            f"An entry cannot be amended into `{name}`.",
            t"Give one that records something, like {cite_command('round', '14 9')}.",
        )
    with command.make_context(command.action_type.command_name, args, parent=root_ctx) as ctx:
        return command.build_action(ctx)


def _override_recorded_action(
    root_ctx: click.Context, entry_number: int, args: list[str]
) -> Action:
    cli: CliContext = root_ctx.obj
    action = cli.campaign.action_of(entry_number, even_if_struck=True)
    if ROLL_PREFIX_PATTERN.match(args[0]):
        example = cite_command("amend", f"{entry_number} {action.command_name} ...")
        raise InvalidInputError(
            f"Expected a command or an option, not '{args[0][:60]}'.",
            t"Type all of it as it should have been: {example}.",
        )
    command = ActionCommand(type(action), only_options=True)
    with command.make_context(f"amend {entry_number}", args, parent=root_ctx) as ctx:
        return override_arguments(action, command.collect_arguments(ctx))


def _print_amendment(cli: CliContext, amendment: Amendment, go_ahead: bool) -> None:
    list_all_conflicts = go_ahead and not amendment.recorded
    cli.print_result(amendment.to_json, lambda: render_amendment(amendment, list_all_conflicts))
