"""Clients that run a feature through Python, the shell, the web server or a one-shot command."""

import json
import shlex
import sys
from pathlib import Path
from string import Template
from subprocess import PIPE, STDOUT
from typing import NamedTuple

import httpx
import table
from features import Feature
from timing import time_call
from versions import DECKLOG, Version

_HTTP_TIMEOUT_SECONDS = 60
_WORKER_PATH = Path(__file__).resolve().with_name("worker.py")


class Target(NamedTuple):
    """A campaign's file, and the version that opens it. The numbers are as it was generated."""

    version: Version
    path: Path
    head: int
    session: int
    event_count: int


class Interface:
    name: str

    def __init__(self, target: Target) -> None:
        self.target = target

    @staticmethod
    def supports(feature: Feature) -> bool:
        return feature.command is not None

    def time_once(self, feature: Feature, repeat_index: int) -> float:
        raise NotImplementedError

    def run_untimed(self, feature: Feature) -> None:
        self.time_once(feature, 0)

    def close(self) -> None:
        raise NotImplementedError

    def time_feature(self, feature: Feature, repeat_index: int) -> float:
        for setup in feature.before:
            self.run_untimed(setup)
        seconds = self.time_once(feature, repeat_index)
        for teardown in feature.after:
            self.run_untimed(teardown)
        return seconds

    def fill_in(self, template: str, repeat_index: int) -> str:
        """Substitute the placeholders. Two vary with `repeat_index`, which defeats caches."""
        return Template(template).substitute(
            earlier=self.target.head - 1 - repeat_index * 7 % 100,
            face=11 + repeat_index % 9,
            head=self.target.head,
            session=self.target.session,
        )


class PythonInterface(Interface):
    name = table.PYTHON

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        arguments = (sys.executable, _WORKER_PATH, target.path)
        self._worker = target.version.start_process(*arguments, stdin=PIPE, stdout=PIPE)

    @staticmethod
    def supports(feature: Feature) -> bool:
        return True

    def time_once(self, feature: Feature, repeat_index: int) -> float:
        return self.time_statement(self.fill_in(feature.statement, repeat_index))

    def time_statement(self, statement: str) -> float:
        print(json.dumps(statement), file=self._worker.stdin, flush=True)
        if not (line := self._worker.stdout.readline()):
            raise RuntimeError(f"The worker exited while it ran {statement!r}.")
        return float(line)

    def close(self) -> None:
        self._worker.communicate()


class OneShotInterface(PythonInterface):
    """Starts a process for each timed command. Setup and teardown use the worker."""

    name = table.ONE_SHOT
    supports = staticmethod(Interface.supports)

    def time_once(self, feature: Feature, repeat_index: int) -> float:
        arguments = shlex.split(self.fill_in(feature.command, repeat_index))
        version, path = self.target.version, self.target.path
        return time_call(lambda: version.run_process(DECKLOG, "--db", path, *arguments))

    def run_untimed(self, feature: Feature) -> None:
        super().time_once(feature, 0)


class ShellInterface(Interface):
    """Timed from writing a line to the pipe until its reply is read."""

    name = table.SHELL

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        self._shell = target.version.start_process(
            DECKLOG, "--db", target.path, "--json", "shell", stdin=PIPE, stdout=PIPE, stderr=STDOUT
        )

    def time_once(self, feature: Feature, repeat_index: int) -> float:
        command = self.fill_in(feature.command, repeat_index)
        return time_call(lambda: self._run_command(command))

    def _run_command(self, command: str) -> None:
        print(command, file=self._shell.stdin, flush=True)
        # Errors are not JSON, and neither is the notice of what an export omitted.
        while not (line := self._shell.stdout.readline()).startswith("{"):
            if "--gm" not in line:
                raise RuntimeError(f"{command!r} failed in the shell: {line}")

    def close(self) -> None:
        self._shell.communicate()


class WebInterface(Interface):
    """Sends the requests of the GM's page. `status` is the whole page, with the odds."""

    name = table.WEB

    def __init__(self, target: Target) -> None:
        super().__init__(target)
        arguments = (DECKLOG, "--db", target.path, "--json", "serve", "--port", "0")
        self._server = target.version.start_process(*arguments, stdout=PIPE)
        self.links = json.loads(self._server.stdout.readline())
        self.client_options = {
            "base_url": self.links["url"],
            "headers": {"Authorization": f"Bearer {self.links['key']}"},
            "timeout": _HTTP_TIMEOUT_SECONDS,
            "trust_env": False,
        }
        self._client = httpx.Client(**self.client_options)
        self.head = self._client.get("/gm/status").json()["entry"]

    @staticmethod
    def supports(feature: Feature) -> bool:
        return feature.url is not None

    def time_once(self, feature: Feature, repeat_index: int) -> float:
        url = self.fill_in(feature.url, repeat_index)
        if feature.body is None:
            return time_call(lambda: self._client.get(url).raise_for_status())
        body = json.loads(self.fill_in(feature.body, repeat_index)) | {"expect": self.head}
        return time_call(lambda: self.update_head(self._client.post(url, json=body)))

    def update_head(self, response: httpx.Response) -> None:
        self.head = response.raise_for_status().json()["entry"]

    def close(self) -> None:
        self._client.close()
        self._server.terminate()
        self._server.communicate()
