"""The rows for compressed clips and cooked files, and the points of the chart of size against error."""
from dataclasses import replace
from pathlib import Path

from .error_chart import Panel, Point, Series
from .measure import Contestant, measure
from .rows import CROWD, Cast, Request, Row

COLD_COPIES = 200
TRIES = 3  # of compressing each clip; the fastest counts
ERROR_SETTINGS = [1e-5, 3e-5, 1e-4, 3e-4, 1e-3, 3e-3, 1e-2]
DEFAULT_ERROR = 1e-4
RIN, CMU, WALK = "fbx/Rin-Run1.fbx", "fbx/CMU-85_04.fbx", "bvh/Male1_B9_WalkToTurnLeft90.bvh"
DENSE = "bvh/CMU-131_03.bvh"


def update_rows(key: str, label: str, request: Request) -> list[Row]:
    floats = Row(f"{key}-floats", f"{label}, from floats", "ns a character", {**request, "count": CROWD})
    compressed = {**floats.request, "compressed": 1}
    return [floats, Row(key, "The same, compressed", floats.unit, compressed, against=floats.key)]


def playing_rows(prefix: str, name: str, clip: Request) -> list[Row]:
    warm: Request = {"workload": "sample", **clip, "count": CROWD}
    cold = {**warm, "count": COLD_COPIES, "cold": 1}
    return [
        *update_rows(f"{prefix}update", f"{name}: a whole update", {"workload": "play", **clip}),
        Row(f"{prefix}sample", "Sampling alone", "ns a pose", warm, with_peers=True),
        Row(f"{prefix}cold", "The same with cold caches", "ns a pose", cold, with_peers=True),
    ]


def forced_rows(prefix: str, option: str, clip: Request) -> list[Row]:
    """The layout that the clip does not get by default."""
    _, update, *sampling = playing_rows(prefix, "", {**clip, option: 1})
    size = cooking_rows(prefix, "All clips", Path(clip["model"]), skip_error=1, **{option: 1})[0]
    rows = [replace(update, label="A whole update"), *sampling, size]
    return [replace(row, key=f"{row.key}-{option}", label=f"{row.label}, `--{option}`") for row in rows]


def figure_row(key: str, label: str, unit: str, request: Request, figure: str) -> Row:
    divisor = {"ms": 1e-3, "mm": 1e-3, "KB": 1e3, "MB": 1e6}[unit]
    request = {"workload": "compress", **request}
    return Row(key, label, unit, request, figure, divisor, with_peers=True, best_path_only=True)


def cooking_rows(prefix: str, name: str, model: Path, **fields: float) -> list[Row]:
    request = {"model": str(model), "count": TRIES, **fields}
    rows = [
        figure_row(f"{prefix}size", f"{name}: size", "KB", request, "clip_bytes"),
        figure_row(f"{prefix}cook", "Time to compress", "ms", request, "seconds"),
        figure_row(f"{prefix}error", "Worst error", "mm", request, "error"),
        figure_row(f"{prefix}key-error", "Worst error at keys", "mm", request, "error_at_keys"),
    ]
    return rows[:2] if "skip_error" in fields else rows


def growth_rows(clip: Request) -> list[Row]:
    rows = []
    for key, label, unit, figure in ("long", "Compressing", "ms", "seconds"), (
        "peak",
        "Its peak memory,",
        "MB",
        "peak_bytes",
    ):
        for minutes in 3, 30:
            request = {**clip, "minutes": minutes, "count": 2, "skip_error": 1}
            row = figure_row(f"{key}-{minutes}", f"{label} {minutes} minutes", unit, request, figure)
            rows.append(replace(row, with_peers=False, against=f"{key}-3" if minutes > 3 else ""))
    return rows


def opening_rows(cast: Cast) -> list[Row]:
    request = {"workload": "load", **cast.hero, "skip_meshes": 1}
    loading = Row("load-clips", "Rig and clips to first pose, from glTF", "µs", request, "ns", 1e3, best_path_only=True)
    opening = replace(
        loading, key="open", label="The same, cooked and in memory", request={**request, "workload": "open"}
    )
    memory = replace(opening, key="open-memory", label="All that this allocates", unit="KB", figure="allocated_bytes")
    return [loading, replace(opening, against=loading.key), memory]


def compression_rows(cast: Cast, motion: Path) -> list[Row]:
    rows = [
        *playing_rows("", "One clip", cast.hero),
        *update_rows("layered", "Three layers, four clips", {"workload": "layered", **cast.hero, **cast.layers}),
        *opening_rows(cast),
        *cooking_rows("", "All clips", Path(cast.hero["model"])),
        *forced_rows("", "smallest", cast.hero),
    ]
    if not motion.is_dir():
        return [*rows, *growth_rows(cast.hero)]
    rin = {"model": str(motion / RIN), "clip": "Run1"}
    return [
        *rows,
        *cooking_rows("walk-", "A captured walk", motion / WALK),
        # These files have some keys off the peers' even grid, which their error would mostly measure.
        *cooking_rows("cmu-", "CMU 85_04, 30 Hz", motion / CMU, skip_error=1, rate=30),
        cooking_rows("dense-", "CMU 131_03, 120 Hz", motion / DENSE, skip_error=1)[0],
        *cooking_rows("rin-", "Rin's run, 60 Hz", motion / RIN, skip_error=1),
        cooking_rows("rin30-", "The same at 30 Hz", motion / RIN, skip_error=1, rate=30)[0],
        *playing_rows("rin-", "Rin's run", rin),
        *forced_rows("rin-", "quickest", rin),
        *growth_rows(rin),
    ]


def error_panel(title: str, model: Path, contestants: list[Contestant]) -> Panel:
    figures = "clip_bytes", "error", "error_at_keys"
    rows = []
    for setting in ERROR_SETTINGS:
        request = {"workload": "compress", "model": str(model), "error": setting}
        rows += [
            Row(f"{name} {setting}", "", "", request, name, with_peers=True, best_path_only=True) for name in figures
        ]
    results = measure(rows, contestants, 0, 0)

    def point(contestant: Contestant, setting: float) -> Point:
        size, error, at_keys = (results[f"{name} {setting}", contestant.name] for name in figures)
        return Point(size, error, at_keys, is_default=setting == DEFAULT_ERROR)

    entrants = [each for each in contestants if (rows[0].key, each.name) in results]
    return Panel(
        title,
        [Series(each.name if each.is_peer else "sinew", [point(each, s) for s in ERROR_SETTINGS]) for each in entrants],
    )


def error_panels(cast: Cast, motion: Path, contestants: list[Contestant]) -> list[Panel]:
    models = {f"All clips of {cast.name}": Path(cast.hero["model"]), "A motion-captured walk": motion / WALK}
    return [error_panel(title, model, contestants) for title, model in models.items() if model.exists()]
