"""Runs the combat example, and checks its story, and that its take tells the same one.

Usage: combat.py SINEW PROGRAM
"""

import json
import subprocess
import sys
import unittest
from math import dist
from pathlib import Path

SINEW, PROGRAM = sys.argv[1:]
WALL_TOP, WALL_FROM, WALL_TO = 0.5, 2.8, 3.1


def output(*command: str) -> list[str]:
    return subprocess.check_output(command, cwd=Path(__file__).parents[2] / "examples", text=True).splitlines()


class Combat(unittest.TestCase):
    lines = [line.split("  ") for line in output(PROGRAM)]
    story = [(round(float(time) * 60), [*map(float, place.split())], *what.split()) for time, place, what in lines]
    frames = [json.loads(line) for line in output(SINEW, "sample", "combat.take.json")]
    nodes = [node["name"] for node in json.loads("".join(output(SINEW, "info", "character.glb", "--json")))["nodes"]]

    def told(self, *kinds):
        return [detail for _, _, kind, detail in self.story if kind in kinds]

    def in_world(self, frame, node):
        return [
            a + b
            for a, b in zip(frame["rootMotion"]["position"], frame["nodes"][self.nodes.index(node)]["world"][12:15])
        ]

    def test_states(self):
        combo = ["First", "Second", "Third", "Move"]
        self.assertEqual(self.told("enters"), ["Move", *combo, "Hurt", "Move", "Vault", "Move", *combo])

    def test_each_blow_begins_and_ends(self):
        blows = ["Slash", "Backhand", "Whirl", "Thrust", "Sweep", "Slam"]
        edges = [(kind, clip) for _, _, kind, clip in self.story if kind in ("dangerous", "harmless")]
        self.assertEqual(edges, [(kind, clip) for clip in blows for kind in ("dangerous", "harmless")])

    def test_the_take_is_the_same(self):
        for number, place, kind, detail in self.story:
            frame = self.frames[number]
            self.assertLess(dist(place, frame["rootMotion"]["position"]), 0.002, (number, kind))
            if kind == "enters":
                self.assertEqual(frame["layers"][0]["state"], detail)
        self.assertEqual(self.frames[-1]["clipSet"], self.told("draws")[-1])

    def test_the_hand_is_on_the_wall(self):
        planted = next(number for number, _, _, detail in self.story if detail == "plant")
        for frame in self.frames[planted : planted + 9]:
            _, height, along = self.in_world(frame, "Hand_R")
            self.assertTrue(0.03 < height - WALL_TOP < 0.09 and WALL_FROM < along < WALL_TO, (height, along))

    def test_the_feet_clear_the_wall_and_come_down(self):
        feet = [self.in_world(frame, foot) for frame in self.frames for foot in ("Foot_L", "Foot_R")]
        self.assertGreater(min(height for _, height, along in feet if WALL_FROM < along < WALL_TO), WALL_TOP + 0.07)
        self.assertAlmostEqual(self.frames[-1]["rootMotion"]["position"][1], 0, 4)


if __name__ == "__main__":
    unittest.main(argv=sys.argv[:1])
