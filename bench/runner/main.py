"""The command line of bench/run."""
import argparse
import difflib
import os
import platform
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from .compression import compression_rows, error_panels
from .error_chart import error_chart
from .fbx import fbx_rows
from .game import game_rows
from .measure import Contestant, Failure, measure
from .report import MAIN_ROWS, Report
from .rows import Cast, Row, all_rows, demo_cast, public_cast
from .springs import CLIP, sources, spring_rows

ROOT = Path(__file__).resolve().parents[2]
SCRIPT_CROWD = 100  # JavaScript is too slow for more in a short round, and a smaller crowd only helps it
CHART_LINK = "![Speed of sinew's SIMD paths beside other runtimes](images/performance.svg)"
END_MARKER = "<!-- to here -->"


def parse_arguments(description: str) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="bench/run", description=description)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="only these rows, and those that they are compared with")
    parser.add_argument("--quick", action="store_true", help="fewer, shorter rounds; no JavaScript, no scalar path")
    parser.add_argument("--peer", action="append", default=[], metavar="COMMAND", help="another runtime; also $PEER")
    parser.add_argument("--compression", action="store_true", help="the table and chart of compressed clips instead")
    parser.add_argument("--docs", action="store_true", help="rewrite the table and chart in docs/")
    parser.add_argument("--build", type=Path, default=ROOT / "build", metavar="DIR", help="the CMake build folder")
    parser.add_argument("--models", type=Path, default=ROOT.parent / "shared/models", metavar="DIR", help="public ones")
    arguments = parser.parse_args()
    if arguments.docs and (arguments.rows or arguments.quick):
        parser.error("--docs needs a full run")
    arguments.peer += filter(None, [os.environ.get("PEER")])
    arguments.build, arguments.models = arguments.build.resolve(), arguments.models.resolve()
    return arguments


def note(text: str) -> None:
    print(f"bench: {text}", file=sys.stderr)


def run_quietly(*command: object, folder: Path = ROOT) -> str:
    words = [str(word) for word in command]
    result = subprocess.run(words, cwd=folder, text=True, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    if result.returncode:
        raise Failure(f"{shlex.join(words)} failed:\n{result.stdout}")
    return result.stdout


def own_contestants(build: Path, quick: bool) -> list[Contestant]:
    if not (build / "CMakeCache.txt").exists():
        run_quietly("cmake", "-S", ROOT, "-B", build)
    if "CMAKE_BUILD_TYPE:STRING=Release" not in (build / "CMakeCache.txt").read_text(encoding="utf-8"):
        note(f"{build} is not a Release build, so these are not sinew's real figures")
    run_quietly("cmake", "--build", build, "--target", "sinew_bench", "--parallel", os.cpu_count() or 1)
    paths = run_quietly(build / "sinew_bench").split()[::-1]
    paths = paths[:-1] if quick and len(paths) > 1 else paths
    return [Contestant([str(build / "sinew_bench"), path], is_best=path == paths[0]) for path in paths]


def script_contestants() -> list[Contestant]:
    if not shutil.which("node") or not (ROOT / "node_modules/playcanvas").exists():
        note("the JavaScript runtimes are left out: they need Node.js, and `npm ci` in the project's folder")
        return []
    contestants = []
    for script in sorted((ROOT / "bench/peers").glob("*.mjs")):
        is_sinew = script.stem.startswith("sinew")
        contestant = Contestant(["node", str(script)], is_peer=True, is_sinew=is_sinew, is_script=True)
        contestants.append(contestant)
        if not contestant.is_sinew:
            contestant.most_characters = SCRIPT_CROWD
    return contestants


def choose_cast(models: Path) -> Cast:
    if models.is_dir():
        return public_cast(models)
    note(f"there are no public models in {models}, so the demo character stands in for them")
    return demo_cast(ROOT / "examples")


def choose_rows(rows: list[Row], keys: list[str]) -> list[Row]:
    known = [row.key for row in rows]
    for key in keys:
        if key not in known:
            nearest = difflib.get_close_matches(key, known, 1, 0)[0]
            raise Failure(f'no row named "{key}"; did you mean "{nearest}"? The rows are {", ".join(known)}')
    wanted = {*keys, *(other for row in rows if row.key in keys for other in (row.against, *row.difference))}
    return [row for row in rows if row.key in wanted or not keys]


def processor() -> str:
    info = Path("/proc/cpuinfo")
    match = re.search(r"model name\s*: (.*)", info.read_text(encoding="utf-8")) if info.exists() else None
    return f"{match[1] if match else platform.machine()}, {os.cpu_count()} cores"


def write_docs(name: str, options: str, text: str) -> None:
    marker = f"<!-- bench/run {options} writes from here -->"
    page = ROOT / "docs" / name
    before, start, rest = page.read_text(encoding="utf-8").partition(marker)
    _, end, after = rest.partition(END_MARKER)
    if not end:
        raise Failure(f"{page} has lost its markers: {marker} and {END_MARKER}")
    page.write_text(f"{before}{start}\n\n{text}\n\n{end}{after}", encoding="utf-8")


def measure_table(
    arguments: argparse.Namespace, cast: Cast, rows: list[Row], contestants: list[Contestant]
) -> tuple[Report, str]:
    """Prints the tables. The text says how they were measured."""
    rows = choose_rows(rows, arguments.rows)
    rounds, seconds = (20, 0.001) if arguments.quick else (30, 0.003)
    report = Report(rows, contestants, measure(rows, contestants, rounds, seconds))
    setting = f"Measured on {cast.name}; {processor()}; the best of {rounds} interleaved rounds."
    print(f"{setting}\n\n{report.tables(rows)}", flush=True)
    return report, setting


def prepare_springs(arguments: argparse.Namespace) -> list[Row]:
    avatar, motion = sources(arguments.models)
    running = arguments.build / "godette.glb"
    rows = spring_rows(running)
    if not avatar.exists() or (arguments.rows and not any(row.key in arguments.rows for row in rows)):
        return []
    run_quietly("cmake", "--build", arguments.build, "--target", "sinew_cli", "--parallel", os.cpu_count() or 1)
    run_quietly(arguments.build / "sinew", "convert", avatar, "--motion", motion, "--clip", CLIP, "-o", running)
    return rows


def benchmark_playing(arguments: argparse.Namespace, cast: Cast, contestants: list[Contestant]) -> None:
    rows = all_rows(cast, arguments.build) + game_rows(arguments.models.parent / "bench", arguments.build)
    rows += prepare_springs(arguments)
    # Their files take a while to make, so these rows are added only if they may be wanted.
    if not arguments.rows or set(arguments.rows) - {row.key for row in rows}:
        rows += fbx_rows(arguments.models.parent / "motion/fbx", arguments.build)
    contestants = contestants + ([] if arguments.quick else script_contestants())
    report, setting = measure_table(arguments, cast, rows, contestants)
    chart = report.chart(f"Speed on {cast.name}, one thread: a longer bar is faster")
    (arguments.build / "performance.svg").write_text(chart, encoding="utf-8")
    if arguments.docs:
        main_tables = report.tables([row for row in rows if row.key in MAIN_ROWS], every_path=False)
        other_tables = report.tables([row for row in rows if row.key not in MAIN_ROWS])
        write_docs("performance.md", "--docs", f"{CHART_LINK}\n\n{setting}\n\n{main_tables}")
        write_docs("benchmarks.md", "--docs", f"{setting}\n\n{other_tables}")
        (ROOT / "docs/images/performance.svg").write_text(chart, encoding="utf-8")


def benchmark_compression(arguments: argparse.Namespace, cast: Cast, contestants: list[Contestant]) -> None:
    motion = arguments.models.parent / "motion"
    report, setting = measure_table(arguments, cast, compression_rows(cast, motion), contestants)
    if arguments.rows or arguments.quick:
        return
    chart = error_chart(error_panels(cast, motion, contestants))
    (arguments.build / "compression.svg").write_text(chart, encoding="utf-8")
    if arguments.docs:
        write_docs("benchmarks.md", "--compression --docs", f"{setting}\n\n{report.tables(report.rows)}")
        (ROOT / "docs/images/compression.svg").write_text(chart, encoding="utf-8")


def benchmark(arguments: argparse.Namespace) -> None:
    if os.getloadavg()[0] > (os.cpu_count() or 1):
        note("this machine is busy: timings will be too long, and the slower a contestant the more so")
    contestants = own_contestants(arguments.build, arguments.quick)
    contestants += [Contestant(shlex.split(peer), is_peer=True, is_sinew=False) for peer in arguments.peer]
    run = benchmark_compression if arguments.compression else benchmark_playing
    run(arguments, choose_cast(arguments.models), contestants)


def main(description: str) -> int:
    try:
        benchmark(parse_arguments(description))
    except (Failure, OSError, ValueError) as error:
        note(str(error))
        return 1
    except KeyboardInterrupt:
        return 130
    return 0
