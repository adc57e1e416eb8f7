"""The entries of a take's "clips": picking, naming and editing. Expected values are worked out in closed form."""

import json
from typing import Any

from program import FACE, HIP, KNEE, ROOT, Json, ProgramTest, main, moves, run, slide

# Root travels along X and rises, the knee slides along Z, and the face smiles, all in two seconds.
WALK = {
    "name": "Walk",
    "curves": [
        {"node": "Knee", "channel": "translation", "times": [0, 2], "values": [[0, 0, 0], [0, 0, 2]]},
        {"node": "Root", "channel": "translation", "times": [0, 2], "values": [[0, 0, 0], [4, 1, 0]]},
        {"node": "Face", "target": "smile", "times": [0, 2], "values": [0, 1]},
    ],
}


def play(clip: str | int, **more: Any) -> Json:
    return {"do": "playAnim", "clip": clip, "playback": "ONCE_FORWARD"} | more


def moved(frame: Json, node: int) -> list[float]:
    return list(frame["nodes"][node]["translation"])


class Picking(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.write("three.gltf", moves("Hip", "A", "B", "C"))

    def test_by_name_or_index_under_a_new_name(self) -> None:
        clips = [{"file": "three.gltf", "clip": "B"}, {"file": "three.gltf", "clip": 2, "name": "A"}]
        frames = self.lines("sample", self.take(clips=clips, script=[play("B"), play("A", at=1)]))
        self.near(moved(frames[0], HIP) + moved(frames[11], HIP), [0, 1, 0, 0, 0, 1])
        self.refused(1, 'no clip named "C"', "sample", self.take(clips=clips, script=[play("C")]))

    def test_an_edit_without_a_clip_is_for_all_of_the_file(self) -> None:
        clips = [{"file": "three.gltf", "curves": slide("", "Root", [5, 0, 0], [5, 0, 0])["curves"]}]
        frames = self.lines("sample", self.take(clips=clips, script=[play("A"), play("C", at=1)]))
        self.near(moved(frames[0], ROOT) + moved(frames[11], ROOT) + moved(frames[11], HIP), [5, 0, 0] * 2 + [0, 0, 1])

    def test_the_models_own_clip_is_edited_in_its_place(self) -> None:
        clips = [{"clip": 1, "drop": {"channels": ["translation"]}}, {"clip": "C", "name": "D"}]
        take = self.take(model="three.gltf", clips=clips, script=[play(1), play("D", at=0.5), play("C", at=1)])
        frames = self.lines("sample", take)
        self.near([value for i in (0, 6, 11) for value in moved(frames[i], 0)], [0, 0, 0] + [0, 0, 1] * 2)

    def test_faulty_entries(self) -> None:
        file = {"file": "three.gltf"}
        for words, entry in {
            'did you mean "B"': file | {"clip": "b"},
            "from 0 to 2": file | {"clip": 3},
            "a name, or the index": file | {"clip": 0.5},
            'has 3; pick one with "clip"': file | {"name": "N"},
            "are for one clip": file | {"to": 0},
            'did you mean "Walk"': {"clip": "walk"},
            'needs a "file"': {"name": "N"},
            '"scale" is for an entry with a "file"': {"clip": "Walk", "scale": 1},
            'did you mean "closeLoop"': {"clip": "Walk", "closeloop": True},
            '"drop" needs a "mask"': {"clip": "Walk", "drop": {}},
            'did you mean "rotation"': {"clip": "Walk", "keep": {"channels": ["rotaton"]}},
            "Root/Hip": {"clip": "Walk", "inPlace": {"node": "Hips"}},
            "1000000 keys": {"clip": "Walk", "resample": 1e6},
            "speed": {"clip": "Walk", "speed": 0},
            "rate": {"clip": "Walk", "resample": -1},
            "2.5": {"clip": "Walk", "to": 2.5},
            "1.5": {"clip": "Walk", "from": 1.5, "to": 1},
        }.items():
            with self.subTest(words):
                self.refused(1, words, "sample", self.take(clips=[WALK, entry], script=[play("N")]))

    def test_edits_are_limited(self) -> None:
        self.refused(1, "at most 4096 entries", "sample", self.take(clips=[WALK, *[{"clip": "Walk"}] * 4097]))
        take = self.take(clips=[WALK, *[{"clip": "Walk", "resample": 5000}] * 20])
        self.refused(1, "--memory-limit", "info", take, "--memory-limit=1")
        self.output("info", take)


class Editing(ProgramTest):
    def edited(self, **edits: Any) -> list[Json]:
        return self.lines("sample", self.take(clips=[WALK, {"clip": "Walk"} | edits], script=[play("Walk")]))

    def end(self, frames: list[Json]) -> list[int]:
        return [frame["frame"] for frame in frames if frame["finished"]]

    def test_trimming_comes_before_the_speed(self) -> None:
        frames = self.edited(**{"from": 0.5, "to": 1.5, "speed": -2})
        self.near([moved(frames[i], KNEE)[2] for i in (0, 1, 5)], [1.5, 1.3, 0.5])
        self.near(frames[1]["nodes"][FACE]["weights"], [0, 0.65])
        self.assertEqual(self.end(frames), [5])

    def test_either_end_may_be_left_out(self) -> None:
        self.assertEqual([self.end(self.edited(**edit)) for edit in ({"from": 1.5}, {"to": 0.7})], [[5], [7]])

    def test_events_are_in_the_edited_clips_time(self) -> None:
        clips = [WALK, {"clip": "Walk", "from": 1, "name": "Late"}]
        take = self.take(clips=clips, events={"Late": [{"time": 0.25, "name": "e"}]}, script=[play("Late")])
        self.assertEqual([frame["frame"] for frame in self.lines("sample", take) if frame["events"]], [3])

    def test_resampling_cuts_corners(self) -> None:
        peak = {"node": "Hip", "channel": "translation", "times": [0, 0.5, 2], "values": [0, 0, 0, 3, 0, 0, 0, 0, 0]}
        self.near([moved(self.edited(curves=[peak], resample=rate)[5], HIP)[0] for rate in (2, 1)], [3, 1])

    def test_in_place(self) -> None:
        for value, root in ((True, [0, 0.5, 0]), (False, [2, 0.5, 0]), ({"node": "Root", "parts": ["y"]}, [2, 0, 0])):
            frame = self.edited(inPlace=value)[10]
            self.near(moved(frame, ROOT) + moved(frame, KNEE), root + [0, 0, 1])

    def test_closing_a_loop(self) -> None:
        frames = self.edited(closeLoop=True)
        self.near(moved(frames[20], ROOT) + moved(frames[20], KNEE) + frames[20]["nodes"][FACE]["weights"], [0] * 8)
        frames = self.edited(closeLoop={"time": 0.5, "rootMotion": {"node": "Root"}})
        self.near(moved(frames[15], KNEE) + moved(frames[20], KNEE), [0, 0, 1.5, 0, 0, 0])
        self.near(moved(frames[20], ROOT), [4, 0, 0])

    def test_keeping_and_dropping_curves(self) -> None:
        self.write("leg.mask.json", {"Hip": {"children": True}})
        for edit, expected in (
            ({"drop": {"mask": "leg.mask.json"}}, [2, 0, 0.5]),
            ({"keep": {"mask": {"Knee": True}}}, [0, 1, 0]),
            ({"keep": {"channels": ["weights", "properties"]}}, [0, 0, 0.5]),
            ({"drop": {"mask": {"Root": True}, "channels": ["rotation"]}}, [2, 1, 0.5]),
        ):
            frame = self.edited(**edit)[10]
            self.near([moved(frame, ROOT)[0], moved(frame, KNEE)[2], frame["nodes"][FACE]["weights"][1]], expected)


class Namesakes(ProgramTest):
    def warning(self, **fields: Any) -> str:
        result = run("check", self.take(**fields))
        self.assertEqual((result.returncode, len(result.stderr.splitlines())), (0, 1), result.stderr)
        return result.stderr

    def test_one_warning_names_both_sources(self) -> None:
        self.write("a.gltf", moves("Hip", "A", "B"))
        self.write("b.gltf", moves("Hip", "B", "A"))
        written = slide("A", "Hip", [0, 0, 0], [1, 0, 0])
        for fields, sources in (
            ({"clips": ["a.gltf", "b.gltf"]}, r"a\.gltf and from .*b\.gltf"),
            ({"model": "b.gltf", "clips": ["a.gltf"]}, r"b\.gltf and from .*a\.gltf"),
            ({"model": "a.gltf", "clips": [written]}, r"a\.gltf and from this take"),
            ({"model": "a.gltf", "clips": [{"clip": "A", "name": "B"}]}, r"a\.gltf and from this take"),
        ):
            self.assertRegex(self.warning(**fields), f'warning: two clips are named "[AB]", from .*{sources}.*"name"')

    def test_a_replacement_that_is_meant_gets_none(self) -> None:
        self.write("a.gltf", moves("Hip", "A", "B"))
        self.write("b.gltf", moves("Hip", "B", "A"))
        take = self.take(clips=["a.gltf", {"file": "b.gltf", "replace": True}], script=[play("A")])
        self.near(moved(self.lines("sample", take)[0], HIP), [0, 1, 0])

    def test_a_files_name_that_means_another_clip(self) -> None:
        self.write("a.gltf", moves("Hip", "A", "B"))
        self.write("B.gltf", moves("Hip", "Take 001"))
        self.assertRegex(self.warning(model="a.gltf", clips=["B.gltf"]), r'"B" means a clip from .*a\.gltf.*B\.gltf')

    def test_exporters_stock_names_answer_to_their_files(self) -> None:
        self.write("hip.gltf", moves("Hip", "mixamo.com"))
        self.write("knee.gltf", moves("Knee", "mixamo.com"))
        script = [
            {"do": "assignAnimation", "state": "S", "clip": "hip"},
            play("knee", at=0.5),
            play("mixamo.com", at=1),
        ]
        clips = ["hip.gltf", {"clip": "hip", "speed": 2}, "knee.gltf"]
        fields = {"clips": clips, "events": {"hip": [{"time": 0, "name": "e"}]}, "script": script}
        self.assertIn('Ask for them as "hip" and "knee"', self.warning(**fields))
        frames = [json.loads(line) for line in run("sample", self.take(**fields)).stdout.splitlines()]
        self.near([moved(frames[i], node)[0] for i in (1, 6, 11) for node in (HIP, KNEE)], [1, 0, 0, 1, 0, 1])
        self.assertEqual([event["state"] for frame in frames for event in frame["events"]], ["S"])
        self.assertIn("mixamo.com, or hip", self.output("info", self.folder / "hip.gltf"))


if __name__ == "__main__":
    main()
