"""A take's targets and its character's place, through `sinew sample`."""

import math

from program import FOOT, KNEE, Json, main, run
from takes import PLAY_X, TakeTest, at, place


HINGE = {"hinge": True, "axis": [1, 0, 0]}
CHAIN = {"type": "CHAIN_IK", "node": "Foot", "root": "Hip"}
LIMITS = [
    {"node": "Hip", "coneDegrees": 0, "minDegrees": 0, "maxDegrees": 0},
    {"node": "Knee", "maxDegrees": 90} | HINGE,
]


def axes(frame: Json) -> list[float]:
    return [frame["nodes"][FOOT]["world"][i] for i in (0, 1, 2, 8, 9, 10)]


class Targets(TakeTest):
    def test_a_rotation_glides_with_its_target_and_stays_put_in_the_world(self) -> None:
        quarter = [0, math.sqrt(0.5), 0, math.sqrt(0.5)]
        frames = self.play(
            at(0, "setTarget", constraint="Foot", target=[0, 1, 0], rotation=[0, 0, 0, -2], world=True),
            at(0.2, "setTarget", constraint="Foot", target=[0, 1, 0], rotation=quarter, time=0.4, world=True),
            at(1, "teleport", headingDegrees=90),
            at(1.2, "setTarget", constraint="Foot", weight=0, time=0.2),
            constraints=[{"type": "TWO_BONE_IK", "node": "Foot"}],
        )
        half = math.sqrt(0.5)
        self.near(axes(frames[4]), [half, 0, -half, half, 0, half])
        self.near(axes(frames[8]), [0, 0, -1, 1, 0, 0])
        self.near(axes(frames[11]) + place(frames[11], FOOT), [1, 0, 0, 0, 0, 1, 0, 1, 0])
        self.near(place(frames[15], FOOT), [0, 0, 0])

    def test_a_declared_chain_stops_at_its_limits_also_when_cooked(self) -> None:
        graph = {"layers": [{"name": "Base"}], "constraints": [CHAIN | {"target": [0, 1.6, -0.8], "limits": LIMITS}]}
        frames = self.play(graph=graph, duration=0)
        self.near(place(frames[0], KNEE) + place(frames[0], FOOT), [0, 1, 0, 0, 1, -1])
        self.assertEqual(run("cook", self.folder / "t.take.json", "-o", self.folder / "t.sinew").returncode, 0)
        self.near(place(self.lines("sample", self.folder / "t.sinew")[0], FOOT), [0, 1, -1])

    def test_a_target_on_a_node_can_be_moved_and_faded(self) -> None:
        frames = self.play(
            PLAY_X,
            at(0.2, "setTarget", constraint="Foot", target=[1, 1, 0], time=0.2),
            at(0.5, "setTarget", constraint="Foot", weight=0),
            constraints=[{"type": "TWO_BONE_IK", "node": "Foot", "targetNode": "Root", "target": [0, 1, 0]}],
        )
        self.near(place(frames[1], FOOT) + place(frames[3], FOOT), [0.1, 1, 0, 0.8, 1, 0])
        self.near(place(frames[6], FOOT), [0.6, 0, 0])

    def test_check_names_the_fault(self) -> None:
        faults: dict[str, Json] = {
            'a hinge needs an "axis"': {"constraints": [CHAIN | {"limits": [{"node": "Knee", "hinge": True}]}]},
            'did you mean "Root/Hip/Knee"': {"constraints": [CHAIN | {"limits": [{"node": "Kne"}]}]},
            "not in the chain": {"constraints": [CHAIN | {"limits": [{"node": "Face"} | HINGE]}]},
            "one that it moves": {"constraints": [CHAIN | {"targetNode": "Knee"}]},
            "has no target yet": {"constraints": [CHAIN], "script": [at(0, "setTarget", constraint="Foot")]},
        }
        for message, fields in faults.items():
            result = run("check", self.take(**fields))
            self.assertEqual(result.returncode, 1)
            self.assertIn(message, result.stderr)


class Place(TakeTest):
    def test_the_script_moves_the_character_on_top_of_root_motion(self) -> None:
        frames = self.play(
            PLAY_X, at(0, "setWorld", position=[0, 1, 2], time=0.5), rootMotion={"node": "Root"}, duration=1
        )
        self.near(frames[2]["rootMotion"]["position"], [0.2, 0.4, 0.8])
        self.near(frames[8]["rootMotion"]["position"], [0.8, 1, 2])

    def test_a_teleport_ends_a_move(self) -> None:
        frames = self.play(
            at(0, "setWorld", position=[9, 0, 0], time=1), at(0.5, "teleport", position=[0, 0, 3], headingDegrees=90)
        )
        self.near(frames[-1]["rootMotion"]["position"], [0, 0, 3])
        self.near([frames[-1]["rootMotion"]["heading"]], [math.pi / 2])


if __name__ == "__main__":
    main()
