"""Plays the take of examples/features that SINEW_FEATURE names, and checks what its feature promises.

Usage: takes.py PROGRAM...    Most expectations are built from the model's clips, each played alone.
"""

import os
import sys
import unittest
from math import acos, cos, degrees, dist, pi, sin

from program import EXAMPLES, Json, ProgramTest

MODEL = EXAMPLES / "character.glb"
Vector = list[float]


def minus(a: Vector, b: Vector) -> Vector:
    return [x - y for x, y in zip(a, b)]


def dot(a: Vector, b: Vector) -> float:
    return sum(x * y for x, y in zip(a, b))


def mix(a: Vector, b: Vector, share: float) -> Vector:
    return [x + share * (y - x) for x, y in zip(a, b)]


def angle(a: Vector, b: Vector) -> float:
    return degrees(acos(max(-1, min(1, dot(a, b) / (dot(a, a) * dot(b, b)) ** 0.5))))


def turn(a: Vector, b: Vector) -> float:
    """The degrees between two rotations."""
    return 2 * min(angle(a, b), 180 - angle(a, b))


class Features(ProgramTest):
    def setUp(self) -> None:
        self.index = {node["name"]: i for i, node in enumerate(self.lines("info", MODEL, "--json")[0]["nodes"])}
        self.frames = self.lines("sample", EXAMPLES / "features" / f"{os.environ['SINEW_FEATURE']}.take.json")

    def alone(self, clip: str, fps: float = 60, duration: float = 2) -> list[Json]:
        return self.lines("sample", MODEL, f"--clip={clip}", f"--fps={fps}", f"--duration={duration}")

    def node(self, frame: Json, name: str) -> Json:
        return frame["nodes"][self.index[name]]

    def place(self, frame: Json, name: str) -> Vector:
        return self.node(frame, name)["world"][12:15]

    def facing(self, frame: Json, name: str) -> Vector:
        return self.node(frame, name)["world"][8:11]

    def same_pose(self, frame: Json, expected: Json) -> None:
        for name in self.index:
            self.near(self.node(frame, name)["world"], self.node(expected, name)["world"])

    def test_attachments(self) -> None:
        names = [[item["name"] for item in frame["attachments"]] for frame in self.frames]
        self.assertEqual(names, [[], [], ["sword"], ["sword", "vest"], ["sword", "vest"]])
        self.assertGreater(dist(*(self.place(frame, "Grip_L") for frame in self.frames[3:])), 0.1, "IK moves the hand")
        for frame in self.frames[3:]:
            sword, vest = frame["attachments"]
            self.near(sword["nodes"][0]["world"], self.node(frame, "Grip_L")["world"])
            for joint, name in enumerate(["Root", "Hips", "Spine", "Chest"]):
                self.near(vest["nodes"][joint]["world"], self.node(frame, name)["world"])

    def test_host_pose(self) -> None:
        idle = self.alone("Idle", 20, 3)
        for i in (0, 10, 52, 60):
            self.same_pose(self.frames[i], idle[i])
        self.near(self.place(self.frames[15], "Hips"), mix(self.place(idle[15], "Hips"), [0, 0.3, 0], 0.5))
        for i in (20, 40):
            self.near(
                self.place(self.frames[i], "Hips") + self.facing(self.frames[i], "Hips"), [0, 0.3, 0, 0, 0.96, 0.28]
            )
            self.near(self.node(self.frames[i], "Spine")["rotation"], self.node(idle[i], "Spine")["rotation"])
        # Leaving inertially, it starts from lying still, and is halfway up at half the time.
        heights = [self.place(frame, "Hips")[1] for frame in self.frames]
        self.assertLess(heights[41] - heights[40], (heights[47] - heights[46]) / 3)
        self.assertAlmostEqual(heights[46], (0.3 + self.place(idle[46], "Hips")[1]) / 2, delta=0.01)

    def test_chain(self) -> None:
        self.index = {"arm_forearm": 3, "arm_wrist_pitch": 5}
        self.near(self.place(self.frames[2], "arm_wrist_pitch"), [0.5, 1.2, 0.5])
        self.near(self.node(self.frames[3], "arm_wrist_pitch")["world"][4:7], [0, -1, 0])
        self.near(self.place(self.frames[3], "arm_wrist_pitch"), [0, 0.45, 0.8])
        reached = minus(self.place(self.frames[4], "arm_wrist_pitch"), [0, 0.42, 0])
        self.assertLess(angle(reached, [0, 1 - 0.42, 3]), 0.5, "the arm points from its shoulder at a far target")
        for frame in self.frames:
            self.near(self.node(frame, "arm_forearm")["rotation"][1:3], [0, 0])

    def test_ik(self) -> None:
        legs = [[self.place(frame, name) for name in ("Thigh_L", "Shin_L", "Foot_L")] for frame in self.frames]
        lengths = [[dist(hip, knee), dist(knee, foot)] for hip, knee, foot in legs]
        for frame, bones in zip(self.frames, lengths):
            self.near(bones, lengths[0])
            self.near(self.node(frame, "Foot_L")["world"][:12], self.node(self.frames[0], "Foot_L")["world"][:12])
        self.near(legs[2][2] + legs[3][2], [0.08, 0.28, 0.17] * 2)

        hip, knee, foot = legs[3]
        axis = minus(foot, hip)

        def aside(point: Vector) -> Vector:
            return minus(point, mix(hip, foot, dot(minus(point, hip), axis) / dot(axis, axis)))

        self.assertLess(angle(aside(knee), aside([1, 0.5, -0.3])), 0.5)
        hip, _, foot = legs[4]
        self.near(foot, mix(hip, [0.08, 0.4, 2], sum(lengths[0]) / dist(hip, [0.08, 0.4, 2])))

    def test_inertial(self) -> None:
        jump, idle = self.alone("Jump", 100), self.alone("Idle", 100)

        def height(frame: Json) -> float:
            return self.node(frame, "Hips")["translation"][1]

        # Each half of the take cuts the jump short at 0.48 s, over 0.25 s.
        offset = height(jump[48]) - height(idle[0])
        self.assertGreater(offset, 0.1)
        rise = (height(jump[48]) - height(jump[47]) - height(idle[1]) + height(idle[0])) * 100
        for step in range(1, 26):
            share = step / 25
            faded = height(jump[48 + step]) * (1 - share) + height(idle[step]) * share
            self.near([height(self.frames[48 + step])], [faded])
            left = (offset * (1 + 2 * share) + rise * step / 100) * (1 - share) ** 2
            self.assertAlmostEqual(height(self.frames[148 + step]), height(idle[step]) + left, delta=0.003)
            self.assertEqual([clip["name"] for clip in self.frames[148 + step]["layers"][0]["clips"]], ["Idle"])
        self.same_pose(self.frames[180], idle[32])

    def test_look_at(self) -> None:
        for frame, target in zip(self.frames[2:], [[-1, 1.7, 1.5], [0.6, 0.2, 1.2]]):
            self.assertLess(angle(self.facing(frame, "Head"), minus(target, self.place(frame, "Head"))), 0.1)
        animated, behind = self.frames[1], self.frames[4]
        self.assertAlmostEqual(angle(self.facing(animated, "Head"), self.facing(behind, "Head")), 60, delta=0.1)
        turns = [
            turn(self.node(animated, name)["rotation"], self.node(behind, name)["rotation"])
            for name in ("Spine", "Chest", "Neck", "Head")
        ]
        for got, expected in zip(turns, [0, 20, 20, 20]):
            self.assertAlmostEqual(got, expected, delta=0.1)

    def test_markers(self) -> None:
        def out_of_step(frames: list[Json]) -> list[float]:
            """By how much of a stride the two clips differ. Each lands on its left foot at 0, and its right halfway."""
            pairs = [frame["layers"][0]["clips"] for frame in frames]
            apart = [(walk["time"] / 0.8 - run["time"] / (8 / 15)) % 1 for walk, run in pairs]
            return [min(share, 1 - share) for share in apart]

        self.assertGreater(max(out_of_step(self.frames[51:110])), 0.3)
        self.assertLess(max(out_of_step(self.frames[211:270])), 0.001)

    def test_mirror(self) -> None:
        for i in range(1, 96):
            first, second = self.frames[i], self.frames[96 + i]
            for one, other in ("Hand_L", "Hand_R"), ("Foot_R", "Foot_L"), ("Tail_3", "Tail_3"):
                x, y, z = self.place(first, one)
                self.near(self.place(second, other), [-x, y, z])
        self.near([self.frames[i]["rootMotion"]["heading"] for i in (48, 192)], [pi / 2, 0])

    def test_model_space(self) -> None:
        aim, jump = self.alone("Aim"), self.alone("Jump")
        tips = [angle(self.facing(got, "Chest"), self.facing(level, "Chest")) for got, level in zip(self.frames, aim)]
        self.assertGreater(max(tips[:60]), 5)
        self.assertLess(max(tips[61:]), 0.1)
        for i in (7, 67, 100):
            self.near(self.node(self.frames[i], "Foot_L")["world"], self.node(jump[i], "Foot_L")["world"])

    def test_one_shot(self) -> None:
        run, swing = self.alone("Run"), self.alone("Swing")
        for i, frame in enumerate(self.frames):
            self.near(self.node(frame, "Foot_L")["world"], self.node(run[i], "Foot_L")["world"])
            arm = self.node(frame, "UpperArm_L")["rotation"]
            if 12 <= i <= 42:
                self.assertLess(turn(arm, self.node(swing[i - 6], "UpperArm_L")["rotation"]), 0.1)
            elif i <= 6 or i >= 54:
                self.same_pose(frame, run[i])
        ended = [(frame["frame"], event["state"]) for frame in self.frames for event in frame["finished"]]
        self.assertEqual(ended, [(54, "Swing")])

    def test_properties(self) -> None:
        for frame in self.frames:
            time = frame["time"]
            calm = 0.3 - 0.4 * abs(time % 1 - 0.5)
            pulse = time % 0.3
            alarm = 0.6 + 0.4 * min(pulse / 0.05, (0.3 - pulse) / 0.25)
            weight = max(0, min((time - 1) / 0.8, 1, (3 - time) / 0.5))
            self.near(frame["properties"]["glow"], mix([calm], [alarm], weight))

    def test_ragdoll(self) -> None:
        idle = self.alone("Idle", 1, 4)
        for frame, animated, weight in zip(self.frames[1:], idle[1:], [0, 0.33, 0.67, 1]):
            self.near(self.place(frame, "Hips"), mix(self.place(animated, "Hips"), [0, 0.3, 0], weight))
            self.near(self.node(frame, "Spine")["rotation"], self.node(animated, "Spine")["rotation"])
        self.assertLess(turn(self.node(self.frames[4], "Hips")["rotation"], [-0.64, 0, 0, 0.77]), 0.1)

    def test_reference(self) -> None:
        aim = self.alone("Aim")

        def kick(frame: int) -> float:
            return turn(*(self.node(frames[frame], "UpperArm_R")["rotation"] for frames in (self.frames, aim)))

        # Shoot starts and ends on the aim's pose, 20 frames apart. From rest, that pose is added a second time.
        self.assertGreater(min(kick(0), kick(20)), 20)
        self.assertLess(kick(44), 0.1)
        shoot = [self.node(frame, "UpperArm_R")["rotation"] for frame in self.alone("Shoot")]
        self.assertGreater(kick(27), 1)
        self.assertAlmostEqual(kick(27), turn(shoot[0], shoot[3]), delta=0.1)

    def test_root_motion(self) -> None:
        motions = [frame["rootMotion"] for frame in self.frames]
        self.near(motions[48]["position"], [0, 0, 0.7 * 0.8])
        for frame in self.frames:
            self.near(self.place(frame, "Root") + self.facing(frame, "Root"), [0, 0, 0, 0, 0, 1])
        # Outside the fades: a turn is a quarter of a circle in 48 frames, and a run goes straight ahead at 2 m/s.
        self.near([motions[96]["heading"] - motions[60]["heading"]], [pi / 2 * 36 / 48])
        self.near([motions[192]["heading"] - motions[156]["heading"]], [-pi / 2 * 36 / 48])
        heading = motions[114]["heading"]
        self.near(minus(motions[144]["position"], motions[114]["position"]), [sin(heading), 0, cos(heading)])

    def test_snapshots(self) -> None:
        self.assertNotEqual(self.frames[60]["layers"][0]["state"], self.frames[180]["layers"][0]["state"])
        for first, again in zip(self.frames[61:181], self.frames[181:], strict=True):
            self.assertEqual((again["nodes"], again["layers"]), (first["nodes"], first["layers"]))

    def test_springs(self) -> None:
        still, calm, blown, rising, falling = (self.frames[i] for i in (0, 25, 55, 88, 95))
        self.assertLess(self.place(blown, "Scarf_2")[2], self.place(calm, "Scarf_2")[2] - 0.03)
        lifts = [minus(self.place(frame, "Tail_3"), self.place(frame, "Tail_1"))[1] for frame in (rising, falling)]
        self.assertTrue(lifts[0] < -0.1 and lifts[1] > 0.1, lifts)
        lengths = [dist(self.place(frame, "Tail_2"), self.place(frame, "Tail_3")) for frame in self.frames]
        self.near(lengths, [dist(self.place(still, "Tail_2"), self.place(still, "Tail_3"))] * len(lengths))

    def test_expressions(self) -> None:
        face = next(
            node for node in self.lines("info", EXAMPLES / "hare.glb", "--json")[0]["nodes"] if "targets" in node
        )
        weights = [dict(zip(face["targets"], frame["nodes"][-1]["weights"])) for frame in self.frames]
        self.near([weights[2][name] for name in ("mouthSmileLeft", "jawOpen", "cheekSquintLeft")], [1, 0.4, 1])
        self.near([weights[i]["eyeBlinkLeft"] for i in (3, 4)], [0, 1])
        self.near([weights[i]["browInnerUp"] for i in (4, 6, 7)], [0, 1, 0])
        self.near([weights[7][name] for name in ("eyeLookOutLeft", "eyeLookInLeft")], [1, 0])

    def test_tracked_face(self) -> None:
        walk, talk = self.alone("Walk", 10), self.alone("Talk", 10)
        for i, frame in enumerate(self.frames):
            weights, head = self.node(talk[i], "Face")["weights"], self.node(walk[i], "Head")["rotation"]
            if 5 < i <= 10:
                weights[:2], head = [0.2, 0.8], [0, 0.28, 0, 0.96]
            elif 10 < i <= 15:
                weights[2] = 1
            self.near(self.node(frame, "Face")["weights"] + self.node(frame, "Head")["rotation"], weights + head)
            self.near(self.place(frame, "Head"), self.place(walk[i], "Head"))


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], "Features.test_" + os.environ["SINEW_FEATURE"].replace("-", "_")])
