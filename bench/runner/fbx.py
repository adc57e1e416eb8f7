"""The rows for FBX: public files beside other readers, and generated ones to show how cost grows."""
import subprocess
import sys
from dataclasses import replace
from pathlib import Path

from .rows import Row

MAKER = Path(__file__).resolve().parents[2] / "tests/fbx/maker.py"
PUBLIC_FILES = [
    ("fbx-motion", "FBX to first pose: 70 s of motion capture", "Rin-WalkStopTurn1.fbx", "WalkStopTurn1"),
    (
        "fbx-character",
        "FBX to first pose: a character with 14 takes",
        "Quaternius-Robot.fbx",
        "RobotArmature|Robot_Dance",
    ),
]
SMALL_HERD = 3


def load_row(key: str, label: str, model: Path, clip: str) -> Row:
    request = {"workload": "import", "model": str(model), "clip": clip}
    return Row(key, label, "ms", request, divisor=1e6, best_path_only=True)


def herd(scratch: Path, count: int) -> Path:
    path = scratch / f"herd-{count}.fbx"
    if not path.exists() or path.stat().st_mtime < MAKER.stat().st_mtime:
        subprocess.run([sys.executable, MAKER, scratch, "--herd", str(count)], check=True)
    return path


def growth_rows(scratch: Path) -> list[Row]:
    small = load_row("fbx-small", "A generated FBX", herd(scratch, SMALL_HERD), "Sway")
    large = load_row("fbx-large", "The same, ten times the size", herd(scratch, 10 * SMALL_HERD), "Sway")

    def peak(row: Row) -> Row:
        label, request = f"Peak memory of `{row.key}`", {**row.request, "peak": 1}
        return replace(row, key=f"{row.key}-peak", label=label, unit="MB", request=request, figure="peak_bytes")

    pairs = (small, large), (peak(small), peak(large))
    return [row for base, grown in pairs for row in (base, replace(grown, against=base.key))]


def fbx_rows(public: Path, scratch: Path) -> list[Row]:
    rows = [load_row(key, label, public / name, clip) for key, label, name, clip in PUBLIC_FILES]
    present = [replace(row, with_peers=True) for row in rows if Path(row.request["model"]).exists()]
    return [*present, *growth_rows(scratch)]
