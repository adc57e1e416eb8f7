"""Runs the contestants: one process for each cell of the table, timed in turn, round after round."""
import json
import shlex
import subprocess
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from . import exact
from .rows import Request, Row


class Failure(Exception):
    """A fault that is reported in one line."""


@dataclass
class Contestant:
    command: list[str]
    name: str = ""  # as it calls itself
    is_peer: bool = False
    is_sinew: bool = True  # a peer may be, such as the WebAssembly build
    is_best: bool = False
    is_script: bool = False
    most_characters: int = sys.maxsize

    def takes(self, row: Row) -> bool:
        return row.with_peers if self.is_peer else self.is_best or not row.best_path_only


Results = dict[tuple[str, str], float]  # by row key and contestant's name


class Session:
    """A contestant's process, set up for one row."""

    def __init__(self, contestant: Contestant, row: Row, cleanup: ExitStack) -> None:
        self.contestant, self.row = contestant, row
        try:
            process = subprocess.Popen(contestant.command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        except OSError as error:
            raise Failure(f"cannot start {shlex.join(contestant.command)}: {error.strerror}") from None
        self.process = cleanup.enter_context(process)
        cleanup.callback(process.kill)
        self.first = self.ask({**row.request, "count": min(row.request.get("count", 1), contestant.most_characters)})
        contestant.name = str(self.first.get("name", contestant.command[-1]))

    def ask(self, request: Request, needed: str = "name") -> dict[str, Any]:
        assert self.process.stdin and self.process.stdout
        try:
            print(json.dumps(request), file=self.process.stdin, flush=True)
            line = self.process.stdout.readline()
            reply = json.loads(line)
        except (BrokenPipeError, json.JSONDecodeError):
            reply = None
        if not isinstance(reply, dict) or needed not in reply:
            command = shlex.join(self.contestant.command)
            raise Failure(f'{command} did not answer row "{self.row.key}" with a JSON line that has "{needed}"')
        return reply

    def figure(self) -> float:
        given = self.first[self.row.figure]
        if self.row.figure != "positions":
            return float(given)
        return exact.largest_error(Path(self.row.request["model"]), self.row.request["samples"], given)


def show_progress(text: str) -> None:
    if sys.stderr.isatty():
        print(f"\r\033[K{text}", end="", file=sys.stderr, flush=True)


def measure(rows: list[Row], contestants: list[Contestant], rounds: int, seconds: float) -> Results:
    results: Results = {}

    def record(session: Session, value: float) -> None:
        cell = session.row.key, session.contestant.name
        results[cell] = min(value / session.row.divisor, results.get(cell, float("inf")))

    with ExitStack() as cleanup:
        timed = []
        answered: dict[str, Session] = {}  # rows that show other figures of one reply share it

        def start(contestant: Contestant, row: Row) -> Session:
            if row.figure == "ns":
                return Session(contestant, row, cleanup)
            key = json.dumps([contestant.command, row.request])
            if key not in answered:
                answered[key] = Session(contestant, row, cleanup)
            answered[key].row = row
            return answered[key]

        for row in rows:
            show_progress(f"setting up {row.key}")
            for session in (start(each, row) for each in contestants if each.takes(row) and not row.difference):
                if row.figure == "ns" and not session.first.get("skip"):
                    timed.append(session)
                elif row.figure in session.first:
                    record(session, session.figure())
        for number in range(rounds):
            show_progress(f"round {number + 1} of {rounds}")
            for session in timed:
                record(session, session.ask({"seconds": seconds}, "ns")["ns"])
    for row in (row for row in rows if row.difference):
        more, less = row.difference
        for name in [name for key, name in results if key == more]:
            results[row.key, name] = results[more, name] - results[less, name]
    show_progress("")
    return results
