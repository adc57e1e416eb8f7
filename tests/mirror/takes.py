"""Mirroring from takes and graph files, on the demo character and on public models.  Usage: takes.py PROGRAM..."""

import json
import os
import unittest
from math import dist
from pathlib import Path
from typing import Any

from program import EXAMPLES, Json, ProgramTest, main, run

FOX = EXAMPLES / "character.glb"
SHARED = Path(os.environ.get("SINEW_SHARED_DIR", ""))
public = unittest.skipUnless((SHARED / "motion").is_dir(), "needs the public models")
STEPS = {"Walk": [{"time": 0.1, "name": "FootL"}, {"time": 0.5, "name": "FootR"}]}


def graph(*states: Json, **more: Any) -> Json:
    return {"layers": [{"name": "Base", "states": list(states)}]} | more


class Takes(ProgramTest):
    def play(self, model: Path, clip: str | int, **fields: Any) -> tuple[list[Json], str]:
        script = [{"do": "playAnim", "clip": clip, "playback": "ONCE_FORWARD"}]
        result = run("sample", self.take(model=str(model), duration=1, script=script, **fields))
        self.assertEqual(result.returncode, 0, result.stderr)
        return [json.loads(line) for line in result.stdout.splitlines()], result.stderr

    def check_joints(self, model: Path, clip: str | int, joints: list[tuple[str, str]], tolerance: float) -> str:
        names = [node["name"] for node in self.lines("info", model, "--json")[0]["nodes"]]
        plain, _ = self.play(model, clip)
        mirrored, warnings = self.play(model, "M", clips=[{"clip": clip, "name": "M", "mirror": True}])
        for was, now in zip(plain[1:], mirrored[1:], strict=True):
            for a, b in joints + [(b, a) for a, b in joints]:
                x, y, z = was["nodes"][names.index(a)]["world"][12:15]
                self.assertLess(dist(now["nodes"][names.index(b)]["world"][12:15], [-x, y, z]), tolerance, b)
        return warnings

    def test_an_entry_mirrors_a_clip_of_the_model(self) -> None:
        joints = [("Hand_L", "Hand_R"), ("Foot_L", "Foot_R"), ("Tail_3", "Tail_3")]
        for clip in "Wave", "TurnLeft":
            self.assertEqual(self.check_joints(FOX, clip, joints, 1e-5), "")

    def test_the_copy_gets_the_events_that_the_take_gives_the_original(self) -> None:
        frames, _ = self.play(FOX, "M", events=STEPS, clips=[{"clip": "Walk", "name": "M", "mirror": True}])
        self.assertEqual([event["name"] for frame in frames for event in frame.get("events", [])], ["FootR", "FootL"])

    def test_a_state_a_child_and_an_assignment_play_what_the_entry_makes(self) -> None:
        expected, _ = self.play(FOX, "Wave", clips=[{"clip": "Wave", "mirror": {"use": "whole"}}])
        tree = {"type": "1D", "parameter": "p", "children": [{"name": "Wave", "point": 0, "mirror": True}]}
        for fields in [
            {"graph": graph({"name": "Wave", "mirror": True})},
            {"graph": graph({"name": "Tree", "blendTree": tree}, parameters={"p": {"type": "FLOAT"}})},
            {"script": [{"do": "assignAnimation", "state": "S", "clip": "Wave", "mirror": True}]},
        ]:
            take = self.take(model=str(FOX), duration=1, **fields)
            frames = self.lines("sample", take)
            self.assertEqual(frames[5]["nodes"], expected[5]["nodes"])
            self.assertIn('"mirror": true', json.dumps(frames[5]["layers"]))
            self.assertIn("mirrored", self.output("graph", take))

    def test_warnings_come_once_with_their_place(self) -> None:
        shoot = {"name": "Shoot", "mirror": True}
        for fields in [
            {"clips": [{"clip": "Shoot", "name": name, "mirror": True} for name in "AB"]},
            {"graph": graph(shoot)},
            {"script": [{"do": "assignAnimation", "state": "S", "clip": "Shoot", "mirror": True}]},
        ]:
            warnings = run("check", self.take(model=str(FOX), **fields)).stderr
            self.assertRegex(warnings, r'\A.*t.take.json:1:\d+: warning: mirroring "Shoot": "Flash" has no count.*\n\Z')
        alone = run("check", self.write("g.graph.json", graph(shoot)), "--model", FOX)
        self.assertIn('"Flash" has no counterpart', alone.stderr)

    def test_pairs_are_used_and_checked(self) -> None:
        state = {"name": "Walk", "mirror": True, "syncMarkers": ["FootL", "Other"]}
        take = self.take(
            model=str(FOX), events=STEPS, graph=graph(state, mirrorPairs={"Other": "FootR", "FootL": "FootL"})
        )
        names = [event["name"] for frame in self.lines("sample", take) for event in frame.get("events", [])]
        self.assertEqual(names[:2], ["FootL", "Other"])
        wrong = {"Grip_L": "Blastre"}
        for fields in {"graph": graph(state, mirrorPairs=wrong)}, {"clips": [{"clip": 0, "mirror": {"pairs": wrong}}]}:
            result = run("check", self.take(model=str(FOX), **fields))
            self.assertEqual(result.returncode, 1)
            self.assertRegex(result.stderr, 'did you mean ".*Blaster"')

    def test_a_marker_must_be_in_the_mirrored_clip(self) -> None:
        state = {"name": "Walk", "mirror": True, "syncMarkers": ["FootL"]}
        take = self.take(model=str(FOX), events={"Walk": STEPS["Walk"][:1]}, graph=graph(state))
        self.assertIn('has 0 events named "FootR"', run("check", take).stderr)

    @public
    def test_public_models(self) -> None:
        # Each tolerance is how far the model's own two sides differ, in its units.
        for file, clip, joints, tolerance, warning in [
            ("models/Fox/Fox.glb", "Run", [("b_LeftHand_011", "b_RightHand_08"), ("b_Tail03_014",) * 2], 0.1, ""),
            ("models/KayKit-Knight/Knight.glb", "1H_Melee_Attack_Chop", [("handslot.l", "handslot.r")], 1e-4, ""),
            ("models/Quaternius-Character/Character.glb", 3, [("Fist.L", "Fist.R"), ("Foot.L", "Foot.R")], 0.01, ""),
            (
                "motion/bvh/Male1_B3_Walk.bvh",
                0,
                [("LeftHand", "RightHand"), ("LeftFoot", "RightFoot")],
                0.01,
                "inferred",
            ),
            ("motion/bvh/Male1_C03_Run.bvh", 0, [("LeftHand", "RightHand"), ("Head", "Head")], 0.02, "along x"),
        ]:
            with self.subTest(file):
                said = self.check_joints(SHARED / file, clip, [(a, b) for a, b in joints], tolerance)
                self.assertIn(warning, said)
                self.assertEqual(bool(said), bool(warning))


if __name__ == "__main__":
    main()
