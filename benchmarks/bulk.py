"""Benchmarks that read or write a whole campaign."""

from collections.abc import Callable, Sequence
from functools import partial
from itertools import count
from pathlib import Path
from textwrap import indent

from interfaces import PythonInterface, Target
from table import ONE_SHOT, PYTHON, Result, format_duration
from timing import measure_medians
from versions import CHECKOUT, RELEASE_NAME
from workspace import Benchmarks, Workspace

_REPLAY = "replay"  # stands for the `replay_statement` of a version
_EXPORT_HTML = "campaign.export(output, 'html')"
_AMEND_COMMAND_BONUS = """
action = campaign.action_of(2).model_copy(update={'command': 6})
campaign.amend(2, action, on_conflict='go-ahead')"""
_AMEND_FIRST_TALLY = """
entry = next(campaign.log(event_type='tally-changed')).entry
action = campaign.action_of(entry).model_copy(update={'amount': 9})
campaign.amend(entry, action, on_conflict='go-ahead')"""
_AMEND_FIRST_NOTE = """
entry = next(campaign.log(event_type='noted')).entry
campaign.amend(entry, actions.Note(text='A calm night.'))"""
_UNDO_AND_REDO = "campaign.undo(100); campaign.redo(100)"
_MIN_SECONDS = 2  # of repeats, for one comparison

_output_numbers = count()


def time_statement(python: PythonInterface, path: Path, statement: str) -> float:
    """Time `statement` on the campaign in `path`, newly opened so that no memory cache serves it.

    `$output` in `statement` becomes the name of a file that does not exist.
    """
    statement = python.target.version.replay_statement if statement == _REPLAY else statement
    statement = statement.replace("$output", repr(f"output-{next(_output_numbers)}"))
    return python.time_statement(
        f"with Campaign.open(path := {str(path)!r}) as campaign:\n{indent(statement, '    ')}"
    )


def measure_statements(workspace: Workspace, jobs: Sequence[tuple[Target, str]]) -> list[float]:
    """Return the median seconds of each statement. Each repeat has a new copy of its campaign."""

    def time_job(target: Target, statement: str, repeat_index: int) -> float:
        worker_target = workspace.small if target.version is CHECKOUT else target
        python = workspace.get_interface(PythonInterface, worker_target)
        path = workspace.copy_campaign(target).path
        seconds = time_statement(python, path, statement)
        path.unlink()
        return seconds

    trials = {job: partial(time_job, *job) for job in jobs}
    return list(measure_medians(trials, _MIN_SECONDS, min_repeat_count=1).values())


def compare_with_release(workspace: Workspace, statement: str) -> list[float]:
    if not workspace.compared:
        return []
    jobs = [(target, statement) for target in workspace.compared]
    seconds, release_seconds = measure_statements(workspace, jobs)
    return [seconds / release_seconds]


def format_peer_ratio(workspace: Workspace, seconds: float, peer_rate: float) -> str:
    return f"{workspace.large.event_count / seconds / peer_rate:.1f}× the peer's speed"


def measure_replay(workspace: Workspace) -> Result:
    peer_rate = workspace.peer.measure_replay_rate()
    [seconds] = measure_statements(workspace, [(workspace.large, _REPLAY)])
    remark = f"{format_peer_ratio(workspace, seconds, peer_rate)} of {peer_rate:,.0f} events/s"
    return Result({PYTHON: seconds}, compare_with_release(workspace, _REPLAY), remark=remark)


def measure_command(
    workspace: Workspace,
    path: Path,
    arguments: Sequence[object],
    statement: str,
    measure_peer_rate: Callable[[], float],
) -> Result:
    """Time a command on the large campaign. `statement` is its equivalent in one process."""
    peer_rate = measure_peer_rate()
    seconds, megabytes = CHECKOUT.measure_command(path, *arguments)
    remark = f"{format_peer_ratio(workspace, seconds, peer_rate)}; {megabytes:.0f} MB"
    return Result({ONE_SHOT: seconds}, compare_with_release(workspace, statement), remark=remark)


def measure_reading(command: str, statement: str, workspace: Workspace) -> Result:
    path, peer = workspace.large.path, workspace.peer
    return measure_command(workspace, path, command.split(), statement, peer.measure_replay_rate)


def measure_import(workspace: Workspace) -> Result:
    archives = {"large.jsonl": workspace.large}
    if workspace.compared:
        archives["release.jsonl"] = workspace.compared[1]
    for name, target in archives.items():
        target.version.measure_command(target.path, "export", "--format", "jsonl", "-o", name)
    return measure_command(
        workspace,
        workspace.allocate_path(),
        ("import", "large.jsonl"),
        "Campaign.import_archive('release.jsonl', $output).close()",
        workspace.peer.measure_save_rate,
    )


def measure_in_replays(statement: str, workspace: Workspace) -> Result:
    """Time `statement` in the campaign of game sessions, in seconds and in full replays."""
    jobs = [(workspace.sessions, statement), (workspace.sessions, _REPLAY)]
    seconds, replay_seconds = measure_statements(workspace, jobs)
    remark = f"{seconds / replay_seconds:.1f} replays"
    return Result({PYTHON: seconds}, compare_with_release(workspace, statement), remark=remark)


def measure_search(text: str, workspace: Workspace) -> Result:
    search = f"campaign.log(text={text!r})"
    result = measure_in_replays(f"list({search})", workspace)
    [seconds] = measure_statements(workspace, [(workspace.sessions, f"next({search})")])
    result.remark += f"; the first hit in {format_duration(seconds)}"
    return result


def measure_publishing(format_name: str, workspace: Workspace) -> Result:
    statements = (f"campaign.publish($output, {format_name!r})", _EXPORT_HTML)
    jobs = [(workspace.sessions, statement) for statement in statements]
    seconds, html_seconds = measure_statements(workspace, jobs)
    return Result({PYTHON: seconds}, remark=f"{seconds / html_seconds:.1f}× the html export's time")


def measure_in_large_campaign(statement: str, workspace: Workspace) -> Result:
    [seconds] = measure_statements(workspace, [(workspace.large, statement)])
    return Result({PYTHON: seconds}, compare_with_release(workspace, statement))


def measure_upgrade(workspace: Workspace) -> Result:
    if not workspace.compared:
        return Result(remark=f"Needs {RELEASE_NAME}")
    target = workspace.copy_campaign(workspace.compared[1])
    first, second = (CHECKOUT.measure_command(target.path, "status").seconds for _ in range(2))
    remark = f"At {target.event_count:,} events; the next takes {format_duration(second)}"
    return Result({ONE_SHOT: first}, remark=remark)


def list_benchmarks(session_count: int) -> Benchmarks:
    sessions = f"{session_count} game sessions"
    return {
        f"Searching {sessions} for a word that was typed": partial(measure_search, "sickened"),
        f"Searching {sessions} for a word of decklog's": partial(measure_search, "critical"),
        f"Publishing {sessions} as a site": partial(measure_publishing, "site"),
        f"Publishing {sessions} as a vault": partial(measure_publishing, "obsidian"),
        f"An amendment of every chase in {sessions}": partial(
            measure_in_replays, _AMEND_COMMAND_BONUS
        ),
        f"An amendment of every balance in {sessions}": partial(
            measure_in_replays, _AMEND_FIRST_TALLY
        ),
        "An amendment of the first note": partial(measure_in_large_campaign, _AMEND_FIRST_NOTE),
        "`undo 100`, then `redo 100`": partial(measure_in_large_campaign, _UNDO_AND_REDO),
        f"The first `status` after an upgrade from {RELEASE_NAME}": measure_upgrade,
        "Full replay": measure_replay,
        "`verify`": partial(measure_reading, "verify", "campaign.verify()"),
        "`import`": measure_import,
        **{
            f"Export as {name}": partial(
                measure_reading, f"export --format {name}", f"campaign.export(output, {name!r})"
            )
            for name in ("md", "html", "txt", "csv", "jsonl")
        },
        "Export as md, for the GM": partial(
            measure_reading, "export --format md --gm", "campaign.export(output, 'md', gm=True)"
        ),
        "`backup`": partial(measure_reading, "backup large.backup", "campaign.backup($output)"),
    }
