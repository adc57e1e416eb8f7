"""The take format, through `sinew sample`. Expected values are worked out in closed form."""

import json
import math
from typing import Any

from program import FACE, FOOT, HIP, KNEE, RIG, ROOT, Json, ProgramTest, main, moves, run, slide

CLIPS = [slide("X", "Root", [0, 0, 0], [1, 0, 0]), slide("Y", "Root", [0, 4, 0], [0, 4, 0])]
PLAY_X = {"do": "playAnim", "clip": "X"}
PARAMETERS = {"speed": {"type": "FLOAT"}, "go": {"type": "TRIGGER"}}
TREE = {"type": "1D", "parameter": "speed", "children": [{"name": "X", "point": 0}, {"name": "Y", "point": 1}]}
TREE_GRAPH = {"parameters": PARAMETERS, "layers": [{"name": "Base", "states": [{"name": "T", "blendTree": TREE}]}]}


def at(seconds: float, do: str, **fields: Any) -> Json:
    return {"at": seconds, "do": do} | fields


def root(frame: Json) -> list[float]:
    return list(frame["nodes"][ROOT]["translation"])


def place(frame: Json, node: int) -> list[float]:
    return list(frame["nodes"][node]["world"][12:15])


class TakeTest(ProgramTest):
    def play(self, *script: Json, **fields: Any) -> list[Json]:
        return self.lines("sample", self.take(**({"clips": CLIPS, "script": script} | fields)))


class Timing(TakeTest):
    def test_a_command_acts_on_the_frame_after_its_time(self) -> None:
        frames = self.play(at(0.3, "setWeight", weight=0.5), at(0.3, "setWeight", weight=0.25), PLAY_X)
        self.assertEqual([frame["frame"] for frame in frames], list(range(21)))
        self.assertEqual([frame["layers"][0]["weight"] for frame in frames[3:5]], [1, 0.25])
        self.near(root(frames[4]), [0.1, 0, 0])

    def test_skipped_frames_change_nothing(self) -> None:
        frames = self.play(PLAY_X, at(0.5, "playAnim", clip="Y", blendDuration=1, inertial=True))
        chosen = self.lines("sample", self.folder / "t.take.json", "--frames", "12,7-8,8")
        self.assertEqual(chosen, [frames[7], frames[8], frames[12]])

    def test_without_a_duration_the_longest_clip_follows_the_last_command(self) -> None:
        self.assertEqual(self.play(at(0.5, "playAnim", clip="X"), duration=None)[-1]["time"], 1.5)

    def test_rate_pause_and_resets(self) -> None:
        frames = self.play(
            PLAY_X,
            at(0.2, "setRate", playbackRate=2),
            at(0.4, "setPaused", paused=True),
            at(0.6, "setPaused", paused=False),
            at(0.7, "resetLayer"),
            at(0.8, "playAnim", clip="Y"),
            at(0.9, "reset"),
        )
        self.near([root(frames[i])[0] for i in (2, 4, 6, 7)], [0.2, 0.6, 0.6, 0.8])
        self.assertEqual([frames[i]["layers"][0]["state"] for i in (8, 9, 10)], ["START", "Y", "START"])

    def test_a_parameter_glides(self) -> None:
        frames = self.play(at(0.5, "set", parameter="speed", value=1, time=0.4), graph=TREE_GRAPH)
        self.near([frame["parameters"]["speed"] for frame in frames[5:11]], [0, 0.25, 0.5, 0.75, 1, 1])
        self.near([child["weight"] for child in frames[6]["layers"][0]["children"]], [0.75, 0.25])


class Features(TakeTest):
    def test_events_keep_their_payload(self) -> None:
        event = {"time": 0.25, "name": "step\n", "number": 2, "string": "é", "more": {"a": [1, None, True]}}
        frames = self.play(PLAY_X, events={"X": [event]})
        fired = frames[3]["events"][0]
        self.assertEqual([fired[key] for key in ("name", "number", "string")], ["step\n", 2, "é"])
        self.assertEqual(fired["payload"], {"more": event["more"]})
        self.near([fired["time"], fired["weight"]], [0.05, 1])

    def test_properties_and_morph_targets(self) -> None:
        curves = [
            {"property": "tint", "times": [0, 1], "values": [0, 0, 1, 2]},
            {"node": "Face", "target": "smile", "times": [0, 1], "values": [0.5, 1], "interpolation": "step"},
        ]
        frames = self.play(
            {"do": "playAnim", "clip": "C"},
            at(0.3, "setMorphTarget", target="blink", value=0.8, blend=0.5, node="Face"),
            clips=[{"name": "C", "curves": curves}],
            properties=[{"name": "tint", "value": [9, 9]}, {"name": "glow", "value": 3}],
        )
        self.near(frames[5]["properties"]["tint"] + frames[5]["properties"]["glow"], [0.5, 1, 3])
        self.near(frames[5]["nodes"][FACE]["weights"], [0.4, 0.5])
        vertices = self.lines("sample", self.folder / "t.take.json", "--frames", "5", "--vertices")[0]
        self.near(vertices["meshes"][0]["positions"][1], [0, 1.9, 0])
        self.assertGreaterEqual(vertices["bounds"]["max"][1], 1.9 - 1e-6)

    def test_root_motion_turns_and_moves_the_character(self) -> None:
        half = math.sqrt(0.5)
        turn = {"node": "Root", "channel": "rotation", "times": [0, 1], "values": [[0, 0, 0, 1], [0, half, 0, half]]}
        frames = self.play(
            {"do": "playAnim", "clip": "Turn"},
            at(1, "playAnim", clip="X"),
            at(1.5, "setRootMotion", rootMotion=None),
            clips=[*CLIPS, {"name": "Turn", "curves": [turn]}],
            rootMotion={"node": "Root"},
        )
        self.near(root(frames[15]), [0, 0, 0])
        self.near([frames[15]["rootMotion"]["heading"]], [math.pi / 2])
        self.near(frames[18]["rootMotion"]["position"], [0, 0, -0.5])
        self.near(root(frames[18]), [0.8, 0, 0])

    def test_a_reference_pose(self) -> None:
        frames = self.play(
            at(0, "setBlendType", blendType="additive"), at(0, "setReference", clip="X", time=0.5), PLAY_X
        )
        self.near(root(frames[7]), [0.2, 0, 0])

    def test_a_one_shot(self) -> None:
        frames = self.play(PLAY_X, at(0.2, "playOneShot", clip="Y", fadeIn=0.2), at(0.6, "stopOneShot", time=0.2))
        self.near([root(frames[i])[1] for i in (3, 5, 7, 9)], [2, 4, 2, 0])
        self.assertEqual(frames[5]["layers"][0]["oneShot"], "Y")

    def test_constraints(self) -> None:
        frames = self.play(
            at(0, "setTarget", constraint="leg", target=[0, 1, 0], pole=[0, 1, 5]),
            at(0.5, "setTarget", constraint="leg", target=[1, 1, 0], time=1),
            at(0.5, "setTransform", constraint="Face", translation=[2, 0, 0], weight=0.5),
            constraints=[{"name": "leg", "type": "TWO_BONE_IK", "node": "Foot"}, {"type": "SET_LOCAL", "node": "Face"}],
        )
        self.near(place(frames[2], KNEE), [0, 1.5, math.sqrt(0.75)])
        self.near(place(frames[10], FOOT), [0.5, 1, 0])
        self.near(place(frames[18], FOOT), [1, 1, 0])
        self.near(place(frames[10], FACE), [1, 0, 0])

    def test_a_target_in_the_world_stays_behind(self) -> None:
        frames = self.play(
            PLAY_X,
            at(0, "setTarget", constraint="Foot", target=[0, 1, 0], pole=[0, 1, 5], world=True),
            constraints=[{"type": "TWO_BONE_IK", "node": "Foot"}],
            rootMotion={"node": "Root"},
        )
        self.near(place(frames[7], FOOT), [-0.7, 1, 0])

    def test_attachments(self) -> None:
        self.write("sock.gltf", {"asset": RIG["asset"], "nodes": [{"name": "toes"}]})
        frames = self.play(
            PLAY_X,
            at(0.5, "attach", attachment="ball"),
            at(0.5, "detach", attachment="sock.gltf"),
            attachments=[
                {"name": "ball", "model": "sock.gltf", "node": "Knee", "translation": [0, 0, 3], "attached": False},
                {"model": "sock.gltf", "nameMap": {"toes": "Hip"}},
            ],
        )
        self.assertEqual([len(frames[i]["attachments"]) for i in (5, 6)], [1, 1])
        self.near(place(frames[5]["attachments"][0], 0), [0.5, 2, 0])
        self.near(place(frames[6]["attachments"][0], 0), [0.6, 1, 3])

    def test_snapshots(self) -> None:
        frames = self.play(PLAY_X, at(0.2, "save", snapshot="a"), at(0.4, "save"), at(0.7, "restore", snapshot="a"))
        self.assertEqual(frames[8]["nodes"], frames[3]["nodes"])

    def test_removing_a_layer_leaves_the_others_playing(self) -> None:
        frames = self.play(
            at(0, "playAnim", clip="Y"),
            at(0, "addLayer", layer="Top", weight=0),
            PLAY_X | {"layer": "Top"},
            at(0, "blendToWeight", layer="Top", weight=1, time=1),
            at(0.3, "removeLayer", layer="Base"),
            at(0.4, "save"),
            at(0.6, "restore"),
            at(0.7, "addLayer", layer="Base"),
            at(0.8, "pause"),
            events={"X": [{"time": 0.35, "name": "step"}]},
        )
        self.near(root(frames[3]) + root(frames[4]), [0.09, 2.8, 0, 0.16, 0, 0])
        self.assertEqual([event["layer"] for event in frames[4]["events"]], ["Top"])
        self.assertEqual(frames[7]["nodes"], frames[5]["nodes"])
        self.assertEqual([layer["name"] for layer in frames[8]["layers"]], ["Top", "Base"])
        self.near(root(frames[20]), [0.6, 0, 0])

    def test_what_needs_a_removed_layer_is_refused_at_once(self) -> None:
        script = [at(0, "addLayer", layer="Top"), at(0, "save"), at(1, "removeLayer", layer="Top")]
        for words, command in {
            'no layer named "Top"': at(1.5, "pause", layer="Top"),
            "snapshot": at(1.5, "restore"),
            "layer": at(1.5, "removeLayer", layer="Base"),
        }.items():
            self.refused(1, words, "sample", self.take(script=[*script, command]))

    def test_masks_from_files_and_detail(self) -> None:
        self.write("hip.mask.json", '{"Hip": true} // only')
        clips = [slide("K", "Knee", [0, 0, 0], [1, 0, 0])]
        frames = self.play({"do": "playAnim", "clip": "K"}, at(0.5, "setDetail", mask="hip.mask.json"), clips=clips)
        self.near(place(frames[5], KNEE), [0.5, 2, 0])
        self.near(place(frames[6], KNEE), [0, 1, 0])

    def test_stale_mask_paths_can_be_warnings(self) -> None:
        stale = {"Root": {"weight": 0.5}, "Gone": True}
        graph = {"layers": [{"name": "Base", "mask": stale, "states": [{"name": "X"}]}]}
        for fields in ({"script": [PLAY_X, at(0, "setMask", mask=stale)]}, {"graph": graph}):
            self.refused(1, "Gone", "sample", self.take(clips=CLIPS, **fields))
            result = run("sample", self.take(clips=CLIPS, skipUnknown=True, **fields), "--frames=4")
            self.assertRegex(result.stderr, r'^\S*t.take.json:1:\d+: warning: .*"Gone".*\n$')
            self.near(root(json.loads(result.stdout)), [0.2, 0, 0])

    def test_a_name_map_binds_clips(self) -> None:
        self.write("moves.gltf", moves("pelvis", "M"))
        self.refused(1, "pelvis", "sample", self.take(clips=["moves.gltf"]))
        frames = self.play(
            {"do": "playAnim", "clip": "M"}, clips=[{"file": "moves.gltf", "nameMap": {"pelvis": "Hip"}}]
        )
        self.near(frames[0]["nodes"][HIP]["translation"], [1, 0, 0])


class Poses(TakeTest):
    def posed(self, pose: Json | str, *more: Json) -> list[Json]:
        layer = [at(0, "addLayer", layer="Host"), at(0, "assignPose", layer="Host", state="P")]
        return self.play(PLAY_X, *layer, at(0, "setPose", layer="Host", pose=pose), *more)

    def test_each_node_gives_its_own_parts(self) -> None:
        self.write("p.json", {"nodes": {"Hip": {"translation": [0, 5, 0]}, "Hip/Knee": {"rotation": [0, 0, 1, 0]}}})
        frame = self.posed("p.json")[5]
        self.near(place(frame, KNEE) + place(frame, FOOT), [0.5, 4, 0, 0.5, 5, 0])
        frame = self.posed({"nodes": {"Root": {"scale": [1, 1, 1]}, "Knee": {"translation": [0, -2, 0]}}})[5]
        self.near(place(frame, KNEE), [0.5, 0, 0])
        nodes = {"Hip": {"translation": [3, 5, 0]}, "Knee": {"rotation": [0, 0, 1, 0]}}
        self.near(place(self.posed({"space": "model", "nodes": nodes})[5], FOOT), [3, 5, 0])

    def test_model_space_holds_a_node_whatever_moves_above_it(self) -> None:
        frame = self.posed({"space": "model", "nodes": {"Knee": {"translation": [3, 1, 0]}}})[5]
        self.near(place(frame, HIP) + place(frame, KNEE) + place(frame, FOOT), [0.5, 2, 0, 3, 1, 0, 3, 0, 0])

    def test_it_fades_as_constraints_in_model_space_do(self) -> None:
        nodes = {
            "Hip": {"translation": [1, 1, 0], "rotation": [0, 0, 0.6, 0.8]},
            "Knee": {"translation": [1.96, 0.72, 0], "rotation": [0.6, 0, 0, 0.8]},
        }
        constraints = [{"type": "SET_MODEL", "node": node} for node in nodes]
        for weight in (0.5, 1):
            goals = [at(0, "setTransform", constraint=node, weight=weight, **goal) for node, goal in nodes.items()]
            constrained = self.play(PLAY_X, *goals, constraints=constraints)[5]
            posed = self.posed({"space": "model", "nodes": nodes}, at(0, "setWeight", layer="Host", weight=weight))[5]
            self.near(place(posed, FOOT), place(constrained, FOOT))

    def test_it_is_weighted_masked_and_saved(self) -> None:
        frames = self.posed(
            {"nodes": {"Root": {"translation": [0, 2, 0]}}, "weights": {"smile": 1}},
            at(0, "setWeight", layer="Host", weight=0.25),
            at(0.4, "save"),
            at(0.4, "setMask", layer="Host", mask={"Face": True}),
            at(0.5, "setPose", layer="Host", pose=None),
            at(0.6, "restore"),
        )
        self.near(root(frames[4]) + root(frames[5]), [0.3, 0.5, 0, 0.5, 0, 0])
        self.near([frames[i]["nodes"][FACE]["weights"][1] for i in (4, 5, 6, 7)], [0.25, 0.25, 0, 0.25])

    def test_a_graphs_state_can_play_it(self) -> None:
        graph = {"layers": [{"name": "Base", "states": [{"name": "P", "pose": True}]}]}
        frames = self.play(at(0, "setPose", pose={"nodes": {"Root": {"translation": [7, 0, 0]}}}), graph=graph)
        self.near(root(frames[0]), [7, 0, 0])
        self.assertIn("the host's pose", self.output("graph", self.folder / "t.take.json"))

    def test_faulty_poses(self) -> None:
        moved = {"translation": [0, 0, 0]}
        self.write("p.json", '{"weights":\n{"blnk": 1}}')
        for words, pose in {
            "Root/Hip": {"nodes": {"Hips": moved}},
            'p.json:2:2: no morph target named "blnk"': "p.json",
            "must be a number": {"weights": {"blink": "1"}},
            'needs a "translation"': {"nodes": {"Hip": {}}},
            'did you mean "model"': {"space": "modal"},
        }.items():
            with self.subTest(words):
                script = [at(0, "assignPose", state="P"), at(1, "setPose", pose=pose)]
                self.refused(1, words, "sample", self.take(script=script))
        self.refused(1, "pose", "sample", self.take(script=[at(1, "setPose", pose={})]))


class Saving(TakeTest):
    def test_a_take_reads_the_same_however_it_was_saved(self) -> None:
        clean = self.play(PLAY_X | {"playback": "LOOP_PINGPONG"})
        text = json.dumps(json.loads((self.folder / "t.take.json").read_text()), indent=1)
        typed = text.replace("LOOP_PINGPONG", "loop-pingpong").replace("playAnim", "PlayAnim")
        for content in (
            text.encode("utf-8-sig"),
            text.replace("\n", "\r\n").encode("utf-16"),
            ("// note\n" + typed.replace('"fps": 10', '"fps": 1e1 /* */')[:-1] + ",}").encode(),
        ):
            self.assertEqual(self.lines("sample", self.write("typed", content)), clean)


class Refusals(TakeTest):
    def test_faulty_commands_stop_the_take_before_frame_0(self) -> None:
        for words, command in {
            'did you mean "playAnim"': at(1, "playAnimation"),
            'did you mean "X"': at(1, "playAnim", clip="x"),
            "no clips of its own": at(1, "playAnim", clip=0),
            'did you mean "Base"': at(1, "pause", layer="Bass"),
            'did you mean "T"': at(1, "play", state="t"),
            'did you mean "weight"': at(1, "setWeight", wieght=1),
            'needs the key "time"': at(1, "blendToWeight", weight=1),
            "takes a number": at(1, "set", parameter="speed", value=True),
            "only a TRIGGER": at(1, "set", parameter="speed", value=1, singleFrame=True),
            "only a FLOAT": at(1, "set", parameter="go", value=True, time=1),
            "Root/Hip": at(1, "setMask", mask={"Hips": True}),
            "only numbers": at(1, "setBlendWeights", weights=["1"]),
            'did you mean "blink"': at(1, "setMorphTarget", target="blnk", value=1),
            'no "save"': at(1, "restore"),
            'no "attachments"': at(1, "attach", attachment="hat"),
            '"do" must be a string': {"do": None},
            "0 or more": at(-1, "pause"),
            "a number, not null": {"at": None, "do": "pause"},
        }.items():
            with self.subTest(words):
                self.refused(1, words, "sample", self.take(clips=CLIPS, graph=TREE_GRAPH, script=[command]))

    def test_faulty_fields(self) -> None:
        faults: dict[str, Json] = {
            "format version 2": {"version": 2},
            "limit of 10000000 frames": {"duration": 1e9},
            '"fps" is 0': {"fps": 0},
            "gone.glb": {"model": "gone.glb"},
            "gone.json": {"graph": "gone.json"},
            "has no clips": {"clips": ["rig.gltf"]},
            'did you mean "Y"': {"clips": CLIPS, "events": {"y": []}},
            "Root/Hip": {"rootBone": "Hips"},
            'needs the "node"': {"attachments": [{"model": "rig.gltf", "scale": [2, 2, 2]}]},
            "at most 1024 files": {"script": [at(0, "setMask", mask="m.json")] * 1024},
        }
        self.write("m.json", "null")
        for words, fields in faults.items():
            with self.subTest(words):
                self.refused(1, words, "sample", self.take(**fields))

    def test_edits_are_limited_by_the_size_of_the_graph(self) -> None:
        states = [{"name": f"S{i}", "clip": None} for i in range(4000)]
        graph = {"layers": [{"name": "Base", "states": states}]}
        assign = at(0, "assignAnimation", state="S0", clip="X")
        constraints = [{"type": "SET_LOCAL", "node": "Hip", "name": f"C{i}"} for i in range(1300)]
        for fields in ({"script": [assign] * 1300}, {"constraints": constraints}):
            self.refused(1, "5000000 parts rebuilt", "sample", self.take(clips=CLIPS, graph=graph, **fields))
        self.near(root(self.play(*[assign] * 1300)[5]), [0.5, 0, 0])
        shrink = [assign, at(0, "addLayer", layer="Small"), at(0, "removeLayer", layer="Base")]
        result = run("sample", self.take(clips=CLIPS, graph=graph, script=shrink + [assign] * 1300), "--frames=5")
        self.near(root(json.loads(result.stdout)), [0.5, 0, 0])

    def test_masks_are_limited_by_the_size_of_the_model(self) -> None:
        self.write("rig.gltf", {"asset": RIG["asset"], "nodes": [{}] * 20000})
        self.refused(1, "this size is 1000", "sample", self.take(script=[at(0, "setMask", mask={})] * 1001))

    def test_a_command_after_the_end_is_a_warning(self) -> None:
        result = run("sample", self.take(script=[at(2, "pause")]), "--frames", "0")
        self.assertEqual(result.returncode, 0)
        self.assertIn("warning: the take ends before", result.stderr)


if __name__ == "__main__":
    main()
