"""The rows for crowds on a budget, each a run of `sinew bench`."""
import argparse
import json
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

# Of the Knight.
LARGE_JOINTS = ["head", "lowerarm.l", "lowerarm.r", "lowerleg.l", "lowerleg.r"]
RANKS = [{"share": 1, "importance": 1}, {"share": 3, "importance": 1 / 6}, {"share": 6, "importance": 1 / 15}]
# The output, and the budget as a share of the crowd.
ROWS = {
    "Everyone updated": ("", 0),
    "The same, and their palettes": ("palettes", 1),
    "Intervals 1, 6, 15: poses": ("poses", 0),
    "Intervals 1, 6, 15: palettes": ("palettes", 0),
    "Intervals 1, 6, 15: pairs": ("pairs", 0),
    "A budget of an eighth: poses": ("poses", 1 / 8),
    "A budget of an eighth: palettes": ("palettes", 1 / 8),
    "A budget of an eighth: pairs": ("pairs", 1 / 8),
}
ROUNDS = 3


def write_take(source: Path, folder: Path, count: int) -> Path:
    take = json.loads(source.read_text())
    for key in ("model", "graph"):
        take[key] = str((source.parent / take[key]).resolve())
    details = [{"interval": 8, "mask": dict.fromkeys(LARGE_JOINTS, True)}]
    path = folder / "crowd.take.json"
    path.write_text(json.dumps({**take, "crowd": {"count": count, "ranks": RANKS, "details": details}}))
    return path


def bench(command: list[str], frames: int, threads: int = 1) -> dict[str, float]:
    words = [*command, f"--frames={frames}", f"--threads={threads}"]
    result: dict[str, float] = json.loads(subprocess.run(words, check=True, stdout=subprocess.PIPE).stdout)
    return result


def instructions(command: list[str], count: int) -> float:
    """For one character in one frame, on AVX2. The difference of two runs leaves the loading out."""
    valgrind = ["valgrind", "--tool=cachegrind", "--cache-sim=no", f"--cachegrind-out-file={os.devnull}"]
    totals = []
    for frames in (15, 30):
        words = [*valgrind, *command, f"--frames={frames}"]
        log = subprocess.run(words, check=True, capture_output=True, text=True, env=os.environ | {"SINEW_SIMD": "avx2"})
        totals.append(int(re.findall(r"I +refs: +([\d,]+)", log.stderr)[0].replace(",", "")))
    return (totals[1] - totals[0]) / 15 / count


def time_row(command: list[str], frames: int) -> tuple[float, float, float]:
    """Nanoseconds a character, the slowest frame over the mean, and two threads' rate over two processes'."""
    alone = bench(command, frames)
    threaded = bench(command, 2 * frames, threads=2)
    with ThreadPoolExecutor(2) as both:
        rate = sum(1 / run["ns_per_character"] for run in both.map(bench, [command] * 2, [frames] * 2))
    return alone["ns_per_character"], alone.get("slowest_frame", 0), 1 / threaded["ns_per_character"] / rate


def print_times(commands: dict[str, list[str]], frames: int) -> None:
    rounds = [{label: time_row(command, frames) for label, command in commands.items()} for _ in range(ROUNDS)]
    print(
        "| Crowd | ns a character | Of the first row | Slowest frame over the mean | Two threads over two processes |"
    )
    print("| --- | --- | --- | --- | --- |")
    first = 0.0
    for label in commands:
        cost, slowest, threads = (median(column) for column in zip(*(one[label] for one in rounds)))
        first = first or cost
        print(f"| {label} | {cost:.0f} | {cost / first:.2f} | {f'{slowest:.2f}' if slowest else ''} | {threads:.2f} |")


def print_instructions(commands: dict[str, list[str]], count: int) -> None:
    print("| Crowd | AVX2 instructions a character | Of the first row |\n| --- | --- | --- |")
    first = 0.0
    for label, command in commands.items():
        cost = instructions(command, count)
        first = first or cost
        print(f"| {label} | {cost:,.0f} | {cost / first:.2f} |", flush=True)


def main(description: str | None) -> int:
    parser = argparse.ArgumentParser(description=description)
    parser.add_argument("program", help="an optimised build of sinew")
    parser.add_argument("take", type=Path, help="a take of the Knight with a graph file")
    parser.add_argument("--count", type=int, help="characters: 10,000, or 640 with --instructions")
    parser.add_argument("--frames", type=int, default=225)
    parser.add_argument("--instructions", action="store_true", help="count them with valgrind, in place of timing")
    options = parser.parse_args()
    count = options.count or (640 if options.instructions else 10000)
    with TemporaryDirectory() as folder:
        take = write_take(options.take, Path(folder), count)
        plain = [options.program, "bench", str(take), f"--count={count}"]
        commands = {
            label: [*plain, f"--throttle={output}", f"--budget={share * count}"] if output else plain
            for label, (output, share) in ROWS.items()
        }
        if options.instructions:
            print_instructions(commands, count)
        else:
            print_times(commands, options.frames)
    return 0
