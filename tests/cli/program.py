"""Runs the sinew program, whose words are this script's arguments."""

import json
import os
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from typing import Any

PROGRAM = sys.argv[1:]
EXAMPLES = Path(__file__).resolve().parents[2] / "examples"
Json = dict[str, Any]

# The build's configuration says what may be missing, and never the program itself.
READERS = set(os.environ.get("SINEW_READERS", "").split())
renders = unittest.skipUnless(os.environ.get("SINEW_RENDERS") == "1", "needs `sinew render`")
runs_lua = unittest.skipUnless(os.environ.get("SINEW_RUNS_LUA") == "1", "needs a build with Lua")

# Root > Hip > Knee > Foot hang straight down, a metre apart. Face has morph targets.
RIG: Json = {
    "asset": {"version": "2.0"},
    "nodes": [
        {"name": "Root", "children": [1, 4]},
        {"name": "Hip", "translation": [0, 2, 0], "children": [2]},
        {"name": "Knee", "translation": [0, -1, 0], "children": [3]},
        {"name": "Foot", "translation": [0, -1, 0]},
        {"name": "Face", "mesh": 0},
    ],
    "meshes": [
        {
            "primitives": [{"attributes": {"POSITION": 0}, "targets": [{"POSITION": 0}, {"POSITION": 0}]}],
            "extras": {"targetNames": ["blink", "smile"]},
        }
    ],
    "accessors": [
        {"bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 1, 1]}
    ],
    "bufferViews": [{"buffer": 0, "byteLength": 36}],
    # The three unit vectors.
    "buffers": [
        {
            "byteLength": 36,
            "uri": "data:application/octet-stream;base64,AACAPwAAAAAAAAAAAAAAAAAAgD8AAAAAAAAAAAAAAAAAAIA/",
        }
    ],
}
ROOT, HIP, KNEE, FOOT, FACE = range(5)


def run(*words: str | Path, simd: str | None = None) -> "subprocess.CompletedProcess[str]":
    environment = os.environ | ({"SINEW_SIMD": simd} if simd else {})
    return subprocess.run([*PROGRAM, *words], capture_output=True, encoding="utf-8", env=environment, timeout=100)


def slide(name: str, node: str, start: list[float], end: list[float]) -> Json:
    """A clip that moves a node in one second."""
    curve = {"node": node, "channel": "translation", "times": [0, 1], "values": [start, end]}
    return {"name": name, "curves": [curve]}


def moves(node: str, *names: str) -> Json:
    """A file of clips. The first holds a node at (1, 0, 0), the second at (0, 1, 0) and the third at (0, 0, 1)."""
    value = {"bufferView": 0, "componentType": 5126, "count": 1, "type": "VEC3"}
    start = {"componentType": 5126, "count": 1, "type": "SCALAR", "min": [0], "max": [0]}
    channel = {"sampler": 0, "target": {"node": 0, "path": "translation"}}
    return RIG | {
        "nodes": [{"name": node}],
        "meshes": [],
        "accessors": [*(value | {"byteOffset": 12 * i} for i in range(3)), start],
        "animations": [
            {"name": name, "channels": [channel], "samplers": [{"input": 3, "output": i}]}
            for i, name in enumerate(names)
        ],
    }


class ProgramTest(unittest.TestCase):
    """Gives each test a folder with rig.gltf in it."""

    def setUp(self) -> None:
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.rig = self.write("rig.gltf", RIG)

    def write(self, name: str, content: Json | str | bytes) -> Path:
        text = json.dumps(content) if isinstance(content, dict) else content
        path = self.folder / name
        path.write_bytes(text.encode() if isinstance(text, str) else text)
        return path

    def take(self, **fields: Any) -> Path:
        return self.write("t.take.json", {"model": "rig.gltf", "fps": 10, "duration": 2} | fields)

    def output(self, *words: str | Path) -> str:
        """Of a run that must succeed without a warning."""
        result = run(*words)
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        return result.stdout

    def lines(self, *words: str | Path) -> list[Json]:
        text = self.output(*words)
        return [json.loads(line, parse_constant=self.fail) for line in text.splitlines()]

    def refused(self, status: int, words: str, *arguments: str | Path) -> None:
        result = run(*arguments)
        self.assertEqual((result.returncode, result.stdout), (status, ""), result.stderr)
        self.assertIn(words, result.stderr)
        # One message, and after wrong usage a pointer to the help.
        self.assertEqual(len(result.stderr.splitlines()), status, result.stderr)

    def near(self, got: list[float], expected: list[float]) -> None:
        self.assertEqual(len(got), len(expected))
        for a, b in zip(got, expected):
            self.assertAlmostEqual(a, b, delta=1e-3, msg=f"{got} is not {expected}")


def main() -> None:
    unittest.main(argv=sys.argv[:1])
