"""sinew cook, and cooked files in the other commands."""

import json
import shutil
from pathlib import Path

from program import EXAMPLES, FOOT, HIP, Json, ProgramTest, main, moves, renders, run, slide


class Cook(ProgramTest):
    def cook(self, source: Path, *options: str, name: str = "out.sinew") -> Path:
        result = run("cook", source, "-o", self.folder / name, *options)
        self.assertEqual(result.returncode, 0, result.stderr)
        self.assertTrue(all(line.startswith("cooking: ") for line in result.stderr.splitlines()), result.stderr)
        self.table = result.stdout
        return self.folder / name

    def same_frames(self, got: list[Json], expected: list[Json]) -> None:
        self.assertEqual(len(got), len(expected))
        for a, b in zip(got, expected):
            self.assertEqual(a["events"], b["events"])
            for first, second in zip(a["nodes"], b["nodes"], strict=True):
                self.near(first["world"][12:15], second["world"][12:15])

    def test_a_take_plays_the_same_from_its_cooked_file(self) -> None:
        source = EXAMPLES / "character.take.json"
        cooked = self.cook(source)
        self.assertRegex(self.table, r"\d+ +\d+ +0\.\d{4}  Walk, at \w+, \d\.\d{3} s\n")
        self.assertIn(f"{cooked.stat().st_size}  bytes in ", self.table)
        self.assertRegex(self.table, r"Worst error: 0\.\d+ mm, in \w+, at \w+, ")
        take = {key: value for key, value in json.loads(source.read_text()).items() if key not in ("graph", "events")}
        played = self.lines("sample", self.take(**take | {"model": cooked.name}))
        self.same_frames(played, self.lines("sample", source))
        self.assertTrue(any(frame["events"] for frame in played))
        listed = self.output("info", cooked).splitlines()[1:]
        self.assertIn("         events: left at 0.000 s, right at 0.400 s", listed)
        self.assertEqual(
            [line for line in listed if "events:" not in line], self.output("info", source).splitlines()[1:]
        )
        self.assertEqual(self.cook(source, "--threads", "1", name="again.sinew").read_bytes(), cooked.read_bytes())

        self.assertEqual(self.cook(cooked, name="twice.sinew").read_bytes(), cooked.read_bytes())

        self.assertIn("Aim", self.output("graph", cooked))
        self.assertEqual(run("check", cooked).returncode, 0)
        self.assertGreater(len(self.lines("sample", cooked, "--frames", "0")[0]["layers"]), 1)
        self.same_frames(
            *(self.lines("sample", model, "--clip", "Wave") for model in (cooked, EXAMPLES / "character.glb"))
        )
        self.output("convert", cooked, "-o", self.folder / "back.glb")
        self.output("bake", cooked, "--duration", "0.2", "-o", self.folder / "baked.glb")

    @renders
    def test_it_renders(self) -> None:
        self.output("render", self.cook(EXAMPLES / "arm.glb"), "--size", "64x64", "-o", self.folder / "arm.png")

    def test_a_take_keeps_its_clips_properties_and_settings(self) -> None:
        glow = {"name": "glow", "curves": [{"property": "heat", "times": [0, 1], "values": [0, 1]}]}
        own = {"properties": [{"name": "heat", "value": 0}], "script": [{"do": "playAnim", "clip": "kick"}]}
        clips = [slide("kick", "Foot", [0, -1, 0], [1, -1, 0]), glow]
        source = self.take(clips=clips, rootMotion={"node": "Hip"}, **own)
        expected = self.lines("sample", source)
        self.cook(source, "--no-meshes")
        self.same_frames(self.lines("sample", self.take(model="out.sinew", **own)), expected)
        more = self.take(model="out.sinew", properties=[{"name": "new"}], script=own["script"])
        self.near(self.lines("sample", more)[5]["nodes"][FOOT]["world"][12:15], [0.5, 0, 0])

    def test_it_is_a_file_of_clips_whatever_its_name(self) -> None:
        shutil.move(self.cook(self.write("moves.gltf", moves("Hip", "x", "y"))), self.folder / "moves.bin")
        take = self.take(clips=["moves.bin"], script=[{"do": "playAnim", "clip": "y"}])
        self.near(self.lines("sample", take)[3]["nodes"][HIP]["world"][12:15], [0, 1, 0])
        self.assertEqual(len(self.lines("info", self.folder / "moves.bin", "--json")[0]["clips"]), 2)

    def test_the_bounds_change_the_size(self) -> None:
        choices = [["--error", "0.001"], [], ["--shell", "skin"], ["--shell", "3"]]
        choices = [*(["--smallest", *words] for words in choices), ["--floats"]]
        sizes = [self.cook(EXAMPLES / "arm.glb", "--no-meshes", *words).stat().st_size for words in choices]
        self.assertTrue(sizes[0] < sizes[1] < sizes[3] < sizes[4] and sizes[2] != sizes[1], sizes)

    def test_the_layout_can_be_chosen(self) -> None:
        choices = ["--smallest"], [], ["--quickest"]
        sizes = [self.cook(EXAMPLES / "character.glb", "--no-meshes", *words).stat().st_size for words in choices]
        self.assertTrue(sizes[0] < sizes[1] < sizes[2], sizes)
        self.refused(2, "only one of", "cook", self.rig, "-o", self.folder / "x.sinew", "--smallest", "--floats")

    def test_what_is_wrong_is_said(self) -> None:
        cooked = self.cook(self.rig, "--no-meshes")
        whole = cooked.read_bytes()
        self.refused(1, "own input files", "cook", cooked, "-o", cooked)
        self.refused(1, "own input files", "cook", self.take(model=cooked.name), "-o", cooked)
        self.refused(1, "no meshes", "cook", cooked, "--shell", "skin", "-o", self.folder / "b.sinew")
        self.refused(2, "should end in .sinew", "cook", self.rig, "-o", self.folder / "a.glb")
        self.refused(2, "--error", "cook", self.rig, "--error", "0", "-o", cooked)
        self.assertEqual(cooked.read_bytes(), whole)
        self.refused(1, "cut.sinew: the file is cut short", "info", self.write("cut.sinew", whole[:-4]))
        self.refused(
            1, "the rig: the file is damaged", "info", self.write("bad.sinew", whole.replace(b"Knee", b"Knew"))
        )


main()
