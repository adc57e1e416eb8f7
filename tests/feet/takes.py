"""Feet and the ground in takes and graph files: playing, checking, baking and cooking them.

Usage: takes.py PROGRAM...
"""

from math import dist
from pathlib import Path

from program import EXAMPLES, Json, ProgramTest, main, run

FOX = str(EXAMPLES / "character.glb")
STAIRS = EXAMPLES / "stairs.take.json"
ANKLE = 0.09
Point = list[float]


class Feet(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.index = {node["name"]: i for i, node in enumerate(self.lines("info", FOX, "--json")[0]["nodes"])}

    def fox(self, **fields: object) -> Path:
        return self.take(**{"model": FOX, "duration": 1, **fields})

    def path(self, frames: list[Json], name: str) -> list[Point]:
        """In the world, for a character that does not turn."""
        origins = [frame.get("rootMotion", {"position": [0, 0, 0]})["position"] for frame in frames]
        places = [frame["nodes"][self.index[name]]["world"][12:15] for frame in frames]
        return [[a + b for a, b in zip(*pair)] for pair in zip(origins, places)]

    def test_the_demo_stands_on_every_tread_and_swings_its_tail(self) -> None:
        frames = self.lines("sample", STAIRS, "--duration", "3.6")
        ankles = [self.path(frames, name) for name in ("Foot_L", "Foot_R")]
        still = [a for path in ankles for a, b in zip(path, path[2:]) if dist(a, b) < 1e-3]
        treads = [(y - ANKLE) / 0.09 for _, y, _ in still]
        self.assertLess(max(abs(tread - round(tread)) for tread in treads), 0.02)
        self.assertEqual({round(tread) for tread in treads}, set(range(7)))
        self.assertEqual(
            [round(tread) for tread in treads], [min(6, max(0, int((z - 0.35) / 0.28))) for *_, z in still]
        )
        walk = [{"do": "playAnim", "clip": "Walk"}]
        stiff = self.lines("sample", self.fox(fps=25, duration=3.6, script=walk))
        turns = [[frame["nodes"][self.index["Tail_2"]]["rotation"] for frame in take] for take in (frames, stiff)]
        self.assertGreater(max(map(dist, *turns)), 0.03)

    def test_a_seek_gives_the_frame_that_playing_does(self) -> None:
        played = self.lines("sample", STAIRS, "--duration", "2")[43]
        self.assertEqual(self.lines("sample", STAIRS, "--frames", "43")[0]["nodes"], played["nodes"])

    def test_a_slope_across_the_way_and_a_weight(self) -> None:
        ground = {"start": -1, "degrees": 90, "pieces": [{"length": 2, "rise": 1}]}
        script = [{"at": 0.5, "do": "setFeet", "weight": 0, "time": 0.2}]
        frames = self.lines("sample", self.fox(feet=True, ground=ground, script=script))
        for name in "Foot_L", "Foot_R":
            path = self.path(frames, name)
            x, y, _ = path[0]
            self.near([(y - 0.5 - 0.5 * x) / 1.25**0.5, path[-1][1]], [ANKLE, 0.5 + ANKLE])

    def test_baking_and_cooking_keep_the_result(self) -> None:
        ground = [{"length": 0.2}, {"length": 1, "rise": 0.3, "steps": 4}]
        states = [{"name": "WalkForward"}]
        feet = {"legs": ["Foot_L", {"foot": "Foot_R", "hip": "Thigh_R"}], "maxDegrees": 30, "toe": 0.2}
        graph = {"layers": [{"name": "Base", "states": states}], "rootMotion": {"node": "Root"}, "feet": feet}
        take = self.fox(graph=graph, ground=ground)
        played = self.path(self.lines("sample", take), "Foot_R")
        self.assertGreater(played[-1][1], ANKLE + 0.07)
        self.output("bake", take, "--root-motion", "-o", self.folder / "baked.glb")
        self.output("cook", take, "-o", self.folder / "cooked.sinew")
        baked = self.lines("sample", self.folder / "baked.glb", "--fps", "10", "--duration", "0.9")
        cooked = self.lines("sample", self.fox(model="cooked.sinew", ground=ground))
        for frames in baked, cooked:
            self.near(sum(self.path(frames, "Foot_R")[:10], []), sum(played[:10], []))

    def test_mistakes_are_named_with_their_places(self) -> None:
        cases: list[tuple[Json, str]] = [
            ({"feet": {"legs": ["Fot_L"]}}, "Foot_L"),
            ({"feet": {"legs": []}}, "1 to 8 legs"),
            ({"feet": {"legs": [{"knee": "Shin_L"}]}}, '"foot"'),
            ({"feet": {"legs": ["Foot_L", "Foot_L"]}}, "not apart"),
            ({"feet": {"maxDegrees": 90}}, "maxDegrees"),
            ({"feet": True, "model": "rig.gltf"}, "name its legs"),
            (
                {"graph": {"layers": [{"name": "A", "states": [{"name": "Idle"}]}], "feet": {"body": "Head"}}},
                "not above",
            ),
            ({"script": [{"do": "setFeet", "weight": 1}]}, "no feet"),
            ({"ground": [{"rise": 1}]}, '"length"'),
            ({"ground": [{"length": 1, "rise": 1, "steps": 1000}]}, "steps"),
            ({"ground": [{"length": 1}] * 257}, "the limit is 256"),
        ]
        for fields, words in cases:
            with self.subTest(words):
                result = run("check", self.fox(**fields))
                self.assertEqual(result.returncode, 1)
                self.assertRegex(result.stdout + result.stderr, rf"t\.take\.json:1:\d+: .*{words}")


if __name__ == "__main__":
    main()
