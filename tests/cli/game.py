"""A game's graph in takes and commands: its own clips and events, clip sets, seeds, warps, spans and hiding."""

import json
import re
import struct
from pathlib import Path
from typing import Any

from program import EXAMPLES, FACE, HIP, ROOT, Json, ProgramTest, main, moves, renders, run, slide

A = slide("A", "Hip", [0, 0, 0], [0, 0, 0])
B = slide("B", "Hip", [1, 0, 0], [1, 0, 0])
RUN = slide("Run", "Root", [0, 0, 0], [0, 0, 1])
HIT = {"name": "hit", "time": 0.25, "endTime": 0.65}


def graph(*states: Json, transitions: list[Json] | None = None, **more: Any) -> Json:
    return {"layers": [{"name": "Base", "states": list(states), "transitions": transitions or []}]} | more


def hip(frame: Json) -> float:
    return float(frame["nodes"][HIP]["translation"][0])


def fired(frames: list[Json], key: str) -> list[float]:
    """When the events of one kind came, on the take's clock at 10 fps."""
    return [max(0, frame["time"] - 0.1) + event["time"] for frame in frames for event in frame.get(key, [])]


def stored_events(path: Path) -> list[Json]:
    data = path.read_bytes()
    document = json.loads(data[20 : 20 + struct.unpack_from("<I", data, 12)[0]])
    return list(document["animations"][-1].get("extras", {}).get("sinew", {}).get("events", []))


class OwnClips(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        (self.folder / "graphs").mkdir()
        self.moves = self.write("graphs/moves.glb", moves("Hip", "X", "Y"))
        clips = [{"file": "moves.glb", "clip": "X"}, B | {"name": "Z"}]
        events = {"X": [{"time": 0, "name": "graph's"}], "Z": [{"time": 0.5, "name": "graph's"}]}
        self.graph = self.write("graphs/g.graph.json", graph({"name": "X"}, clips=clips, events=events))

    def test_files_are_beside_the_graph(self) -> None:
        self.assertEqual(hip(self.lines("sample", self.take(graph="graphs/g.graph.json"))[0]), 1)
        self.assertIn("no problems", self.output("check", self.graph, "--model", self.rig))
        self.assertIn("no problems", self.output("check", self.graph))
        self.assertIn('"X"', self.output("graph", self.graph))

    def test_a_missing_file_is_one_error_in_the_graph(self) -> None:
        self.moves.unlink()
        self.refused(1, "g.graph.json:1:", "sample", self.take(graph="graphs/g.graph.json"))

    def test_the_takes_clips_and_events_win(self) -> None:
        take = self.take(graph="graphs/g.graph.json", clips=[A | {"name": "X"}])
        self.assertEqual(hip(self.lines("sample", take)[0]), 0)
        script = [{"do": "playAnim", "clip": "Z", "playback": "ONCE_FORWARD"}]
        for more, name in [({}, "graph's"), ({"events": {"Z": [{"time": 0.1, "name": "take's"}]}}, "take's")]:
            for clips in ([], [A | {"name": "Z"}]):
                frames = self.lines(
                    "sample", self.take(graph="graphs/g.graph.json", script=script, clips=clips, **more)
                )
                self.assertEqual([event["name"] for frame in frames for event in frame["events"]], [name])

    def test_convert_writes_them_with_their_events(self) -> None:
        self.output("convert", self.take(graph="graphs/g.graph.json"), "-o", self.folder / "all.glb")
        self.assertEqual(stored_events(self.folder / "all.glb"), [{"time": 0.5, "name": "graph's"}])

    def test_no_command_writes_over_them(self) -> None:
        before = self.moves.read_bytes()
        result = run("bake", self.take(graph="graphs/g.graph.json"), "-o", self.moves)
        self.assertNotEqual(result.returncode, 0)
        self.assertEqual(self.moves.read_bytes(), before)

    def test_the_default_duration_counts_them(self) -> None:
        take = self.take(graph=graph({"name": "B"}, clips=[B | {"duration": 3}]), duration=None)
        self.assertEqual(len(self.lines("sample", take)), 31)


class Commands(ProgramTest):
    def test_a_clip_set_fades_in_along_its_easing_and_rolls_back(self) -> None:
        script = [
            {"do": "save"},
            {"at": 0.5, "do": "setClipSet", "clipSet": "bow", "time": 1, "easing": "IN"},
            {"at": 1.7, "do": "restore"},
        ]
        machine = graph({"name": "A"}, clipSets={"bow": {"A": "B"}})
        frames = self.lines("sample", self.take(clips=[A, B], graph=machine, script=script))
        self.near([hip(frames[i]) for i in (5, 10, 16, 19)], [0, 0.25, 1, 0])
        self.assertEqual([frames[i]["clipSet"] for i in (5, 10, 19)], [None, "bow", None])
        wrong = [{"do": "setClipSet", "clipSet": "bwo"}]
        self.refused(1, 'did you mean "bow"', "sample", self.take(clips=[A, B], graph=machine, script=wrong))

    def test_every_fade_takes_an_easing(self) -> None:
        start = [{"do": "assignAnimation", "state": name, "clip": name} for name in "AB"]
        for commands in [
            [{"do": "transition", "state": "B", "time": 1}],
            [{"do": "playAnim", "clip": "B", "blendDuration": 1}],
            [
                {"do": "addLayer", "layer": "L", "weight": 0},
                {"do": "playAnim", "layer": "L", "clip": "B"},
                {"do": "blendToWeight", "layer": "L", "weight": 1, "time": 1},
            ],
        ]:
            script = [*start, *commands[:-1], commands[-1] | {"at": 0.5, "easing": "OUT"}]
            self.near([hip(self.lines("sample", self.take(clips=[A, B], script=script))[10])], [0.75])

    def test_seeds_pick_both_variations(self) -> None:
        def take(seed: float) -> Path:
            machine = graph({"name": "S", "variations": ["A", "B"]})
            return self.take(clips=[A, B], graph=machine, duration=0, script=[{"do": "setSeed", "seed": seed}])

        self.assertEqual({hip(self.lines("sample", take(seed))[0]) for seed in (0, 1, 2, 3, 4, 5, 2**32 - 1)}, {0, 1})
        self.refused(1, "whole number", "sample", take(0.5))
        self.refused(1, "from 0 to 4294967295", "sample", take(-1))

    def test_a_warp_ends_at_its_place_in_the_world(self) -> None:
        machine = graph(
            {"name": "Run", "loop": False},
            events={"Run": [{"name": "grab", "time": 0.8}]},
            warps=[{"name": "grab"}],
            rootMotion={"node": "Root"},
        )
        script = [
            {"do": "teleport", "position": [5, 0, 5], "headingDegrees": 90},
            {"do": "setWarp", "warp": "grab", "position": [7, 0, 6], "headingDegrees": 45},
        ]
        drop = {"do": "setWarp", "warp": "grab", "position": None}
        for more, expected in [([], [7, 0, 6, 0.7854]), ([drop], [5.8, 0, 5, 1.5708])]:
            motion = self.lines("sample", self.take(clips=[RUN], graph=machine, script=script + more))[8]["rootMotion"]
            self.near([*motion["position"], motion["heading"]], expected)

    def test_groups_and_tags_are_listed_once(self) -> None:
        inner = {"name": "H", "tags": ["x", "y"], "states": [{"name": "A", "tags": ["x"]}]}
        frames = self.lines("sample", self.take(clips=[A], graph=graph({"name": "G", "states": [inner]})))
        self.assertEqual(frames[0]["layers"][0]["in"], ["x", "H", "y", "G"])


class Spans(ProgramTest):
    def test_sample_shows_both_edges_and_what_is_open(self) -> None:
        script = [{"do": "playAnim", "clip": "A"}, {"at": 1.5, "do": "playAnim", "clip": "B"}]
        take = self.take(clips=[A, B], events={"A": [HIT]}, script=script)
        frames = self.lines("sample", take)
        self.near(fired(frames, "events") + fired(frames, "ended"), [0.25, 1.25, 0.65, 1.5])
        self.assertEqual([frames[i]["layers"][0].get("open") for i in (2, 3, 7)], [None, ["hit"], None])
        self.output("bake", take, "-o", self.folder / "baked.glb")
        baked = stored_events(self.folder / "baked.glb")
        self.near([event[key] for event in baked for key in ("time", "endTime")], [0.25, 0.65, 1.25, 1.5])
        self.assertIn("hit at 0.250 to 0.650 s", self.output("info", self.folder / "baked.glb"))

    def test_past_the_limit_they_are_instants(self) -> None:
        result = run("sample", self.take(clips=[A], events={"A": [HIT] * 33}, script=[{"do": "playAnim", "clip": "A"}]))
        frames = [json.loads(line) for line in result.stdout.splitlines()[:10]]
        self.assertEqual((len(fired(frames, "events")), len(fired(frames, "ended"))), (33, 32))
        self.assertIn("only 32", result.stderr)

    def test_edits_carry_them(self) -> None:
        source, edited = self.folder / "source.glb", self.folder / "edited.glb"
        self.output("convert", self.take(clips=[RUN], events={"Run": [HIT]}), "-o", source)
        for edit, expected in [
            ({"from": 0.5}, [0, 0.15]),
            ({"from": 0.1, "to": 0.5}, [0.15, 0.4]),
            ({"from": 0.3, "to": 0.4}, [0, 0.1]),
            ({"from": 0.65}, []),
            ({"to": 0.25}, []),
            ({"speed": 2}, [0.125, 0.325]),
            ({"speed": -1}, [0.35, 0.75]),
            ({"closeLoop": True, "resample": 5, "inPlace": True, "name": "Other"}, [0.25, 0.65]),
        ]:
            with self.subTest(edit):
                self.output("convert", self.take(clips=[{"file": "source.glb"} | edit]), "-o", edited)
                self.near([event[key] for event in stored_events(edited) for key in ("time", "endTime")], expected)


class Hiding(ProgramTest):
    SCRIPT = [{"at": 0.5, "do": "show", "nodes": "Face"}, {"at": 1, "do": "hide", "nodes": ["Face"]}]

    def test_a_node_takes_all_below_it(self) -> None:
        frames = self.lines("sample", self.take(hidden="Root", script=self.SCRIPT))
        self.assertEqual([frames[i]["hidden"] for i in (0, 6, 11)], [[FACE], [], [FACE]])
        self.assertEqual(frames[0]["nodes"][ROOT]["scale"], [1, 1, 1])

    def test_faults(self) -> None:
        self.refused(1, 'did you mean "Root/Face"', "sample", self.take(hidden=["Fase"]))
        self.refused(1, "must be a string", "sample", self.take(script=[{"do": "hide", "nodes": [1]}]))
        self.assertIn('no mesh is on or below "Hip"', run("check", self.take(hidden=["Hip"])).stderr)

    @renders
    def test_render_leaves_it_out(self) -> None:
        pictures = []
        for frame in ("0", "6", "11"):
            picture = self.folder / "frame.png"
            take = self.take(hidden="Root", script=self.SCRIPT)
            self.output("render", take, "--frame", frame, "--size", "48x48", "-o", picture)
            pictures.append(picture.read_bytes())
        self.assertEqual(pictures[0], pictures[2])
        self.assertNotEqual(pictures[0], pictures[1])


class Whole(ProgramTest):
    def machine(self) -> Json:
        go = [{"parameterName": "go", "predicate": "EQUAL_TO", "value": True}]
        fight = {
            "name": "Fight",
            "tags": ["busy"],
            "states": [{"name": "Hit", "variations": ["B", {"clip": "Run", "weight": 2}], "loop": False}],
            "transitions": [{"from": "Hit", "to": "END", "exitTime": 0.5}],
        }
        result = graph(
            {"name": "A", "speedParameter": "pace", "tags": ["calm"]},
            fight,
            {"name": "Run", "timeParameter": "pace"},
            transitions=[
                {"from": "A", "to": "Fight", "window": [0.3, 0.6], "time": 0.2, "easing": "IN", "conditions": go},
                {"from": "Fight", "to": "Run", "onExit": True},
                {"from": "Run", "to": "A", "interrupt": True, "conditions": go},
            ],
            parameters={"go": {"type": "TRIGGER", "lapse": 0.5}, "pace": {"type": "FLOAT", "smoothing": 0.3}},
            clips=[A, B, RUN],
            clipSets={"bow": {"A": "B"}},
            events={"Run": [HIT]},
            warps=[{"name": "hit"}],
            rootMotion={"node": "Root"},
        )
        result["layers"][0] |= {"weightParameter": "pace", "targets": {"smile": "pace"}}
        return result

    def test_the_diagram_nests_groups_and_dashes_their_routing(self) -> None:
        path = self.write("g.graph.json", self.machine())
        dot = self.output("graph", path)
        inside = dot[dot.index("subgraph cluster_0_0") :].split("}")[0]
        self.assertIn(r'label="Fight\ntag busy"', inside)
        self.assertIn(r"Hit\none of B, Run", inside)
        self.assertIn(r'l0_s0 -> l0_g0_START [label="go == true\nwindow 0.3 to 0.6\nfade 0.2 s, eased IN"]', dot)
        self.assertIn("l0_g0_END -> l0_s2 [constraint=false] [style=dashed]", dot)
        self.assertIn("l0_g0_START -> l0_s1 [style=dashed]", dot)
        self.assertIn("l0_s2 ==> ", self.output("graph", path, "--mermaid"))

    def test_a_cooked_file_plays_the_same(self) -> None:
        script = [
            {"do": "set", "parameter": "pace", "value": 1},
            {"do": "set", "parameter": "go", "value": True},
            {"do": "setWarp", "warp": "hit", "position": [1, 0, 1]},
            {"at": 0.1, "do": "setClipSet", "clipSet": "bow", "time": 0.2},
            {"at": 1.5, "do": "set", "parameter": "pace", "value": 0.4},
        ]
        take = self.take(graph=self.machine(), script=script)
        expected = self.lines("sample", take, "--no-nodes")
        self.assertEqual({frame["layers"][0]["state"] for frame in expected}, {"A", "Hit", "Run"})
        diagram = self.output("graph", take)
        cooked = run("cook", self.take(graph=self.machine()), "-o", self.folder / "c.sinew")
        self.assertEqual(cooked.returncode, 0, cooked.stderr)
        take = self.take(model="c.sinew", script=script)
        self.assertEqual(self.output("graph", take), diagram)
        for got, want in zip(self.lines("sample", take, "--no-nodes"), expected, strict=True):
            for key in ("layers", "events", "ended", "parameters", "clipSet"):
                self.assertEqual(got.get(key), want.get(key))
            self.near(got["rootMotion"]["position"], want["rootMotion"]["position"])

    def test_the_mirror_images_of_variations_and_swaps_are_cooked(self) -> None:
        state = {"name": "S", "variations": ["Jump", "Wave"], "mirror": True}
        take = self.take(model=str(EXAMPLES / "character.glb"), graph=graph(state, clipSets={"s": {"Jump": "Run"}}))
        table = run("cook", take, "--floats", "--no-meshes", "-o", self.folder / "c.sinew").stdout
        self.assertEqual(sorted(re.findall(r"(\w+) \(mirrored", table)), ["Jump", "Run", "Wave"])


if __name__ == "__main__":
    main()
