"""The campaigns and the running processes that the benchmarks share. Each is made on first use."""

import json
import os
import secrets
import sys
from collections.abc import Callable
from contextlib import ExitStack, closing
from functools import cached_property, partial
from itertools import count
from pathlib import Path
from shutil import copyfile, rmtree

from baselines import PEER_EVENT_COUNT, Peer
from campaigns import generate_campaign, load_payloads
from interfaces import Interface, Target
from table import Result
from versions import CHECKOUT, DECKLOG, RELEASE_REPLAY, RELEASE_REVISION, Version

from decklog import Campaign

sys.path.append(str(Path(__file__).resolve().parent.parent / "scripts"))

from revisions import install_revision

SMALL_EVENT_COUNT = 1_000
_RELEASE_GENERATOR = (
    "import campaigns, sys; campaigns.generate(sys.argv[1], *map(int, sys.argv[2:]))"
)


class Workspace:
    """Keeps generated campaigns in `cache_directory`, and copies of them in the working directory.

    `event_count` is the size of the large campaign, which sets the sizes of the others.
    """

    def __init__(self, cache_directory: Path, event_count: int, *, has_release: bool) -> None:
        self.event_count = event_count
        self.session_count = max(event_count // 10_000, 2)
        self._cache_directory = cache_directory
        self._has_release = has_release
        self._file_numbers = count()
        self._interfaces: dict[tuple[type[Interface], Target], Interface] = {}
        self._processes = ExitStack()
        seed_path = cache_directory / "seed.txt"
        if not seed_path.exists():
            cache_directory.mkdir(parents=True, exist_ok=True)
            seed_path.write_text(str(secrets.randbelow(10**6)), encoding="utf-8")
        self.seed = int(seed_path.read_text(encoding="utf-8"))

    @cached_property
    def small(self) -> Target:
        return self._load_generated(event_count=SMALL_EVENT_COUNT)

    @cached_property
    def large(self) -> Target:
        return self._load_generated(event_count=self.event_count)

    @cached_property
    def sessions(self) -> Target:
        return self._load_generated(session_count=self.session_count)

    @cached_property
    def compared(self) -> tuple[Target, Target] | tuple[()]:
        """One campaign that the release played, as opened by this checkout and by the release."""
        if not self._has_release:
            return ()
        event_count = max(self.event_count // 10, SMALL_EVENT_COUNT)

        def generate(path: Path) -> None:
            arguments = ("-c", _RELEASE_GENERATOR, path, event_count, self.seed)
            self._release.run_process(sys.executable, *arguments)

        release_path = self._create_if_missing(f"release-{event_count}", generate)
        upgraded = self._load_target(f"upgraded-{event_count}", partial(copyfile, release_path))
        return upgraded, upgraded._replace(version=self._release, path=release_path)

    @cached_property
    def peer(self) -> Peer:
        return Peer(self.allocate_path, load_payloads(self.large.path, PEER_EVENT_COUNT))

    @property
    def versions(self) -> tuple[Version, ...]:
        return (CHECKOUT, self._release) if self._has_release else (CHECKOUT,)

    def prepare_campaigns(self) -> list[Target]:
        """Generate the missing campaigns, and verify all, which brings their caches up to date."""
        for path in self._cache_directory.glob("*.db.json"):
            path.unlink()
        return [self.small, self.sessions, *self.compared, self.large]

    def allocate_path(self, suffix: str = ".db") -> Path:
        return Path(f"{next(self._file_numbers)}{suffix}").absolute()

    def copy_campaign(self, target: Target) -> Target:
        path = copyfile(target.path, self.allocate_path())
        with path.open("rb") as file:
            os.fsync(file)  # or the first timed commit would flush the whole copy
        return target._replace(path=path)

    def play_script(self, target: Target, script: str) -> Target:
        """Run the command lines of `script` on `target`, and return it."""
        script_path = self.allocate_path(".txt")
        script_path.write_text(script, encoding="utf-8")
        target.version.run_process(DECKLOG, "--db", target.path, "run", script_path)
        return target

    def create_campaign(self, version: Version, script: str, *options: str) -> Target:
        """Return a campaign that `new` creates with `options`, after `script` is played in it."""
        path = self.allocate_path()
        version.run_process(DECKLOG, "--db", path, "new", "Benchmark", *options)
        return self.play_script(Target(version, path, 1, 0, 0), script)

    def get_interface[T: Interface](self, interface_class: type[T], target: Target) -> T:
        """Return the shared interface to a copy of `target`. Undo whatever you record with it."""
        key = interface_class, target
        if key not in self._interfaces:
            interface = interface_class(self.copy_campaign(target))
            self._processes.callback(interface.target.path.unlink)
            self._interfaces[key] = self._processes.enter_context(closing(interface))
        return self._interfaces[key]

    def close(self) -> None:
        """Stop the shared interfaces. `get_interface` starts new ones."""
        self._interfaces.clear()
        self._processes.close()

    @cached_property
    def _release(self) -> Version:
        def install(directory: Path) -> None:
            directory.mkdir()
            install_revision(RELEASE_REVISION, directory)

        directory = self._create_if_missing(RELEASE_REVISION, install, suffix="")
        return Version(RELEASE_REPLAY, (directory / "site", directory / "source" / "benchmarks"))

    def _load_generated(self, **size: int) -> Target:
        [(unit, amount)] = size.items()
        generate = partial(generate_campaign, seed=self.seed, **size)
        return self._load_target(f"{unit}-{amount}", generate)

    def _load_target(self, name: str, create: Callable[[Path], object]) -> Target:
        path = self._create_if_missing(name, create)
        metadata_path = path.with_suffix(".db.json")
        if not metadata_path.exists():
            with Campaign.open(path) as campaign:
                event_count = campaign.verify().events
                metadata = [campaign.head, campaign.status()["session"]["number"], event_count]
            metadata_path.write_text(json.dumps(metadata), encoding="utf-8")
        return Target(CHECKOUT, path, *json.loads(metadata_path.read_bytes()))

    def _create_if_missing(
        self, name: str, create: Callable[[Path], object], suffix: str = ".db"
    ) -> Path:
        """Return the cached file `name`. An interrupted `create` leaves none."""
        path = self._cache_directory / f"{name}{suffix}"
        if not path.exists():
            print(f"Creating {path} ...", file=sys.stderr)
            staging_directory = self._cache_directory / "incomplete" / name
            rmtree(staging_directory, ignore_errors=True)
            staging_directory.mkdir(parents=True)
            create(staging_directory / path.name)
            (staging_directory / path.name).rename(path)
            rmtree(staging_directory)
        return path


type Benchmarks = dict[str, Callable[[Workspace], Result]]  # by the name of the row
