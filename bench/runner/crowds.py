"""The table for crowds on a budget."""
import argparse
import json
import os
import re
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from . import game
from .main import ROOT, own_contestants
from .measure import Contestant, Failure, Session
from .rows import Row

INTERVALS = [1] + [6] * 3 + [15] * 6  # of each tenth of the crowd
CYCLE = 30  # frames, after which the same members are posed again
POSES, PALETTES, PAIRS = range(3)
WARMING, BURST = 1, 10  # frames in a row's turn; the sum is prime to CYCLE, so each frame is warming as often


def crowd_rows(folder: Path, scratch: Path, count: int) -> list[Row]:
    if not (folder / "game.take.json").exists():
        raise Failure(f"there is no game.take.json in {folder}; --models names the folder beside that one")
    plain = {**game.request_of(folder / "game.take.json", scratch), "count": count}
    detail = game.request_of(folder / "game-far.take.json", scratch)["detail"]
    throttled = {**plain, "workload": "throttle", "intervals": INTERVALS, "far_detail": detail, "far_interval": 8}
    skinned = {**throttled, "output": PALETTES, "intervals": [1]}
    return [
        Row("all", "All updated", game.UNIT, plain),
        Row("poses", "Throttled: poses", game.UNIT, {**throttled, "output": POSES}, against="all"),
        Row("all-palettes", "All updated, with palettes", game.UNIT, skinned),
        Row("palettes", "Throttled: palettes", game.UNIT, {**throttled, "output": PALETTES}, against="all-palettes"),
        Row("pairs", "Throttled: pairs", game.UNIT, {**throttled, "output": PAIRS}, against="all-palettes"),
    ]


def burst(session: Session, frames: int, wall_clock: bool = False) -> list[float]:
    """Each frame's time. Processor time leaves out the turns of other programs."""
    times: list[float] = session.ask({"frames": WARMING + frames, "wall_clock": wall_clock}, "each_ns")["each_ns"]
    return times[WARMING:]


def rate(session: Session) -> float:
    """Of its best frame, since a busy machine seldom leaves both cores free for longer."""
    return 1 / min(burst(session, 5, wall_clock=True))


def best_cycles(sessions: list[Session], rounds: int) -> list[list[float]]:
    """For each session, the best time of each frame of the cycle."""
    cycles = [[float("inf")] * CYCLE for _ in sessions]
    for number in range(rounds):
        for session, cycle in zip(sessions, cycles):
            for frame, time in enumerate(burst(session, BURST), number * (WARMING + BURST)):
                cycle[frame % CYCLE] = min(cycle[frame % CYCLE], time)
    return cycles


def threads_over_processes(sessions: list[Session], rounds: int) -> list[float]:
    """For each session, the rate of two threads on one crowd over that of two processes with a crowd each."""
    threads, processes = [0.0] * len(sessions), [0.0] * len(sessions)
    with ExitStack() as cleanup, ThreadPoolExecutor(2) as both:
        twins = [Session(each.contestant, each.row, cleanup) for each in sessions]
        threaded = [
            Session(each.contestant, replace(each.row, request={**each.row.request, "threads": 2}), cleanup)
            for each in sessions
        ]
        for _ in range(rounds):
            for i, alone in enumerate(sessions):
                threads[i] = max(threads[i], rate(threaded[i]))
                processes[i] = max(processes[i], sum(both.map(rate, [alone, twins[i]])))
    return [mine / theirs for mine, theirs in zip(threads, processes)]


def instructions(contestant: Contestant, row: Row) -> float:
    """For one character in one frame, on AVX2. The difference of two runs leaves the loading out."""
    valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}"]
    totals = []
    for frames in (CYCLE, 2 * CYCLE):
        lines = f"{json.dumps(row.request)}\n{json.dumps({'frames': frames})}\n"
        log = subprocess.run([*valgrind, contestant.command[0], "avx2"], input=lines, capture_output=True, text=True)
        if log.returncode:
            raise Failure(f'row "{row.key}" failed under valgrind:\n{log.stderr}')
        totals.append(int(re.findall(r"I +refs: +([\d,]+)", log.stderr)[0].replace(",", "")))
    return (totals[1] - totals[0]) / CYCLE / int(row.request["count"])


def print_table(rows: list[Row], unit: str, costs: list[float], more: dict[str, list[float]]) -> None:
    cost_of = {row.key: cost for row, cost in zip(rows, costs)}
    lines = [["Crowd", unit, "Of all updated", *more], ["---"] + ["---:"] * (2 + len(more))]
    for i, row in enumerate(rows):
        share = f"{costs[i] / cost_of[row.against]:.2f}" if row.against else ""
        lines.append([row.label, f"{costs[i]:,.0f}", share, *(f"{column[i]:.2f}" for column in more.values())])
    print("\n".join(f"| {' | '.join(line)} |" for line in lines))


def print_times(contestant: Contestant, rows: list[Row], rounds: int) -> None:
    with ExitStack() as cleanup:
        sessions = [Session(contestant, row, cleanup) for row in rows]
        cycles = best_cycles(sessions, rounds)
        more = {
            "Slowest frame over the mean": [max(cycle) / mean(cycle) for cycle in cycles],
            "Two threads over two processes": threads_over_processes(sessions, 2 * rounds // 3),
        }
    print_table(rows, game.UNIT, [mean(cycle) for cycle in cycles], more)


def main(description: str | None) -> int:
    parser = argparse.ArgumentParser(prog="bench/crowds", description=description)
    parser.add_argument("--count", type=int, help="characters: 10,000, or 300 with --instructions")
    parser.add_argument("--rounds", type=int, default=15, help="of ten frames for each row: 15, and at least 4")
    parser.add_argument("--instructions", action="store_true", help="count them with valgrind, in place of timing")
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR", help="the CMake build folder")
    parser.add_argument("--models", type=Path, default=ROOT.parent / "shared/models", metavar="DIR", help="public ones")
    options = parser.parse_args()
    if options.rounds < 4 or options.count is not None and options.count < 1:
        parser.error("--rounds is 4 or more, to time every frame of the cycle, and --count 1 or more")
    count = options.count or (300 if options.instructions else 10000)
    try:
        best = next(each for each in own_contestants(options.build.resolve(), quick=True) if each.is_best)
        with TemporaryDirectory() as scratch:
            rows = crowd_rows(options.models.resolve().parent / "bench", Path(scratch), count)
            if options.instructions:
                print_table(rows, "AVX2 instructions a character", [instructions(best, row) for row in rows], {})
            else:
                print_times(best, rows, options.rounds)
    except Failure as failure:
        print(f"bench: {failure}", file=sys.stderr)
        return 1
    return 0
