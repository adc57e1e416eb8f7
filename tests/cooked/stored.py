"""Plays cooked files that an earlier release wrote, and compares them with how their sources played then.

Usage: stored.py PROGRAM...            checks every folder version-N
       stored.py --record N PROGRAM... cooks the demos into a new one. A folder that exists is never recorded again.
"""

import json
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
EXAMPLES = HERE.parents[1] / "examples"
DEMOS: dict[str, list[str]] = {
    "character.take.json": ["--no-meshes"],
    "shape.take.json": ["--no-meshes", "--floats"],
    "vest.glb": [],
}
AT_REST = {"fps": 1, "duration": 6, "script": []}
FRAMES = 6
TOLERANCE = 1.5e-3  # the bound on morph weights, with the rounding of the stored numbers


def output(program: list[str], *words: str | Path) -> str:
    return subprocess.run([*program, *words], check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def numbers(frame: dict[str, Any]) -> list[float]:
    """Every node's place and morph weights, and some of the vertices."""
    nodes = [x for node in frame["nodes"] for x in [*node["world"][12:15], *node.get("weights", [])]]
    return nodes + [x for mesh in frame.get("meshes", []) for position in mesh["positions"][::50] for x in position]


def play(program: list[str], take: Path, last: int, drawn: bool) -> list[list[float]]:
    chosen = ",".join(str(last * i // FRAMES) for i in range(1, FRAMES + 1))
    lines = output(program, "sample", take, "--frames", chosen, *(["--vertices"] if drawn else [])).splitlines()
    return [numbers(json.loads(line)) for line in lines]


def play_model(program: list[str], model: Path, take: dict[str, Any]) -> list[list[float]]:
    with tempfile.TemporaryDirectory() as scratch:
        path = Path(scratch, "take.json")
        path.write_text(json.dumps(take | {"model": str(model)}), encoding="utf-8")
        return play(program, path, last_frame(take), drawn=True)


def last_frame(take: dict[str, Any]) -> int:
    return int(take["fps"] * take["duration"])


def record(program: list[str], folder: Path) -> None:
    folder.mkdir()
    for name, options in DEMOS.items():
        source = EXAMPLES / name
        cooked = folder / f"{name.split('.')[0]}.sinew"
        output(program, "cook", source, "-o", cooked, *options)
        if source.suffix == ".json":
            take = {key: json.loads(source.read_text(encoding="utf-8"))[key] for key in AT_REST}
            frames = play(program, source, last_frame(take), drawn=False)
        else:
            take, frames = AT_REST, play_model(program, source, AT_REST)
        stored = {"take": take, "frames": [[round(x, 4) for x in frame] for frame in frames]}
        cooked.with_suffix(".frames").write_text(json.dumps(stored) + "\n", encoding="utf-8")


def worst_difference(program: list[str], cooked: Path) -> float:
    stored = json.loads(cooked.with_suffix(".frames").read_text(encoding="utf-8"))
    frames = play_model(program, cooked, stored["take"])
    pairs = zip(frames, stored["frames"], strict=True)
    return float(max(abs(a - b) for got, expected in pairs for a, b in zip(got, expected, strict=True)))


def main() -> int:
    if sys.argv[1] == "--record":
        record(sys.argv[3:], HERE / f"version-{sys.argv[2]}")
        return 0
    differences = {cooked: worst_difference(sys.argv[1:], cooked) for cooked in sorted(HERE.glob("version-*/*.sinew"))}
    for cooked, difference in differences.items():
        print(f"{cooked.relative_to(HERE)}: {difference:.2g}")
    return not differences or max(differences.values()) > TOLERANCE


if __name__ == "__main__":
    sys.exit(main())
