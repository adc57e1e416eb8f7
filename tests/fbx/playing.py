"""Plays generated scenes in the sinew program, whose words are the script's arguments."""

import json
import math
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from scene import FPS, Scene

TRIANGLE = [(1, 0, 0), (0, 2, 0), (0, 0, 3)]


def origin(frame, node):
    return frame["nodes"][node]["world"][12:15]


def world(frame, node):
    columns = frame["nodes"][node]["world"]
    return [[columns[4 * column + row] for column in range(4)] for row in range(4)]


def flat(rows):
    return [number for row in rows for number in row]


class FbxTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)
        self.path = self.folder / "model.fbx"

    def run_on(self, model, *words):
        self.path.write_bytes(model.binary() if isinstance(model, Scene) else model)
        return subprocess.run([*sys.argv[1:], *map(str, words)], capture_output=True, encoding="utf-8", timeout=100)

    def output(self, model, *words, warning=None):
        """Checks that there is just that warning, or none."""
        result = self.run_on(model, *words)
        self.assertEqual((result.returncode, len(result.stderr.splitlines())), (0, bool(warning)), result.stderr)
        self.assertIn(warning or "", result.stderr)
        return result.stdout

    def info(self, model, *options, warning=None):
        return json.loads(self.output(model, "info", self.path, "--json", *options, warning=warning))

    def names(self, model):
        return [node["name"] for node in self.info(model)["nodes"]]

    def play(self, model, frames=0, clip=0, parts=1, warning=None):
        """The rest pose, or so many frames of a clip after its first, each in so many parts."""
        script = [{"do": "playAnim", "clip": clip, "playback": "ONCE_FORWARD"}] if frames else []
        take = self.folder / "take.json"
        duration = (frames * parts + 0.5) / (FPS * parts)
        take.write_text(json.dumps({"model": "model.fbx", "fps": FPS * parts, "duration": duration, "script": script}))
        lines = self.output(model, "sample", take, "--vertices", warning=warning).splitlines()
        self.assertGreater(len(lines), frames * parts)
        return [json.loads(line) for line in lines[: frames * parts + 1]]

    def refused(self, model, words):
        result = self.run_on(model, "info", self.path)
        self.assertEqual((result.returncode, result.stdout), (1, ""), result.stderr)
        self.assertRegex(result.stderr, words)

    def near(self, got, expected, within=1e-4):
        self.assertEqual(len(got), len(expected))
        self.assertLessEqual(math.dist(got, expected), within * max(1, *map(abs, expected)), f"{got} is not {expected}")


def main():
    unittest.main(argv=sys.argv[:1])
