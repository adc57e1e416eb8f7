"""Retargeting from takes and the command line.  Usage: takes.py PROGRAM..."""

import json
import os
import unittest
from math import dist
from pathlib import Path
from typing import Any

from program import EXAMPLES, Json, ProgramTest, main, run

FOX, HARE, BEAR = (str(EXAMPLES / f"{name}.glb") for name in ("character", "hare", "bear"))
SHARED = Path(os.environ.get("SINEW_SHARED_DIR", ""))
public = unittest.skipUnless((SHARED / "motion").is_dir(), "needs the public models")
PLAY = [{"do": "playAnim", "clip": "M", "playback": "ONCE_FORWARD"}]


def place(frame, node):
    return frame["nodes"][node]["world"][12:15]


def entry(retarget: Any = True, clip: str = "WalkForward", **more: Any) -> Json:
    return {"file": FOX, "clip": clip, "name": "M", "retarget": retarget} | more


class Takes(ProgramTest):
    def moved(self, *clips: Json, model: str = BEAR, **fields: Any) -> Path:
        return self.take(**{"model": model, "clips": list(clips), "duration": 0.8, "script": PLAY} | fields)

    def node(self, name: str, model: str = BEAR) -> int:
        nodes = json.loads(run("info", model, "--json").stdout)["nodes"]
        return [node["name"] for node in nodes].index(name)

    def same(self, got: list[Json], expected: list[Json]) -> None:
        for a, b in zip(got, expected, strict=True):
            for node in range(len(a["nodes"])):
                self.near(place(a, node), place(b, node))

    def test_motion_convert_and_bake_play_what_the_entry_does(self):
        expected = self.lines("sample", self.moved(entry(), duration=0.5))
        timing = "--fps", "10", "--duration", "0.5"
        self.same(self.lines("sample", BEAR, "--motion", FOX, "--clip", "WalkForward", *timing), expected)
        self.output("convert", BEAR, "--motion", FOX, "--clip", "WalkForward", "-o", self.folder / "converted.glb")
        self.output("bake", self.moved(entry()), "-o", self.folder / "baked.glb")
        for name in "converted.glb", "baked.glb":
            self.same(self.lines("sample", self.folder / name, *timing), expected)

    def test_root_motion_above_the_hips_gets_the_travel(self):
        hips = self.node("pelvis")
        plain = self.lines("sample", self.moved(entry()))[-1]
        carried = self.lines("sample", self.moved(entry(), rootMotion={"node": "root", "parts": ["x", "z"]}))[-1]
        self.assertGreater(place(plain, hips)[2], 0.3)
        self.assertAlmostEqual(carried["rootMotion"]["position"][2], place(plain, hips)[2], delta=0.05)
        self.assertAlmostEqual(place(carried, hips)[2], 0, delta=0.05)

    def test_contacts_are_events_of_each_foot_in_turn(self):
        script = [{"do": "playAnim", "clip": "M", "playback": "LOOP_FORWARD"}]
        for clip in "Walk", "Run":
            frames = self.lines("sample", self.moved(entry({"contacts": True}, clip), script=script, duration=3))
            names = [e["name"] for frame in frames for e in frame.get("events", []) if e["name"].endswith("Foot")]
            self.assertGreater(len(names), 4)
            self.assertTrue(all(a != b for a, b in zip(names, names[1:])), names)

    def test_a_clip_of_the_upper_body_leaves_the_legs_to_the_layer_below(self):
        layers = [{"name": "Base", "states": [{"name": "M"}]}, {"name": "Top", "states": [{"name": "Wave"}]}]
        clips = entry(clip="Walk"), entry(clip="Wave", name="Wave")
        both, one = (
            self.lines("sample", self.moved(*clips, script=[], graph={"layers": layers[:count]}))[5] for count in (2, 1)
        )
        self.near(place(both, self.node("foot_l")), place(one, self.node("foot_l")))
        hands = self.node("hand_l"), self.node("hand_r")
        self.assertGreater(max(dist(place(both, hand), place(one, hand)) for hand in hands), 0.2)

    def test_a_corrected_map_is_used(self):
        headless = self.write("map.json", {"head": None, "neck": None})
        given = self.lines("sample", self.moved(entry({"humanoid": "map.json"}, "Idle")))
        words = "--motion", FOX, "--clip", "Idle", "--motion-humanoid", headless, "--fps", "10", "--duration", "0.8"
        self.same(self.lines("sample", BEAR, *words), given)
        head = self.node("head")
        self.near(given[5]["nodes"][head]["rotation"], given[0]["nodes"][head]["rotation"])

    def test_a_chain_joins_the_roles(self):
        chains = [{"from": ["Tail_1", "Tail_3"], "to": ["upperarm_l", "hand_l"], "keepShape": True}]
        plain, chained = (self.lines("sample", self.moved(entry(options)))[4] for options in (True, {"chains": chains}))
        self.near(place(chained, self.node("hand_r")), place(plain, self.node("hand_r")))
        self.assertGreater(dist(place(chained, self.node("hand_l")), place(plain, self.node("hand_l"))), 0.1)

    def test_mistakes_are_named(self):
        for words, clip in [
            ('did you mean "armSpread"', entry({"armspread": 5})),
            ("armSpread", entry({"armSpread": 100})),
            ("an array of two", entry({"chains": [{"from": ["Tail_1"], "to": "head"}]})),
            ("chain 0: in the motion's rig", entry({"chains": [{"from": "Tale_1", "to": "head"}]})),
            ('"example" needs', entry({"example": {}})),
            ("must lie above", entry({"root": "head"})),
            ('"nameMap" is for binding by name', entry(nameMap={"a": "b"})),
        ]:
            self.refused(1, words, "sample", self.moved(clip))
        self.refused(1, "the new rig", "sample", self.rig, "--motion", FOX)
        self.refused(1, "has no clips", "sample", HARE, "--motion", BEAR)
        self.refused(1, "--motion is for a bare model", "sample", self.moved(entry()), "--motion", FOX)

    def test_the_motion_is_not_written_over(self):
        motion = self.write("motion.glb", Path(FOX).read_bytes())
        self.assertEqual(run("convert", BEAR, "--motion", motion, "-o", motion).returncode, 1)
        self.assertEqual(motion.read_bytes(), Path(FOX).read_bytes())

    @public
    def test_a_capture_without_a_rest_pose_stands_on_the_ground(self):
        capture = {"file": str(SHARED / "motion/bvh/Male1_A5_PickUpBox.bvh"), "name": "M", "retarget": True}
        foot = self.node("foot_l")
        rest = place(self.lines("sample", self.moved(script=[]))[0], foot)
        frames = self.lines("sample", self.moved(capture, duration=4))
        for frame in frames:
            self.assertAlmostEqual(place(frame, foot)[1], rest[1], delta=0.01)
            self.assertLess(dist(place(frame, foot), place(frames[0], foot)), 0.02)


main()
