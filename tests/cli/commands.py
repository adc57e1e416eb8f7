"""The program's commands, messages and exit statuses."""

import json
import re
import shutil
import subprocess
import unittest
from pathlib import Path
from xml.etree import ElementTree

from program import EXAMPLES, PROGRAM, RIG, Json, ProgramTest, main, run, runs_lua, slide

HOSTILE = 'a"] --> <b>&amp;\\N #x;`\x1b[2J\nend'
GO = {"parameterName": "go", "predicate": "EQUAL_TO", "value": True}


def graph(first: str) -> Json:
    states = [{"name": name, "clip": None} for name in (first, "B", "C")]
    transitions = [
        {"from": first, "to": "B", "conditions": [GO], "time": 0.25},
        {"from": first, "to": "C", "exitTime": 1.5},
    ]
    return {
        "parameters": {"go": {"type": "BOOLEAN"}},
        "layers": [{"name": first, "states": states, "transitions": transitions}],
    }


class Usage(ProgramTest):
    def test_help_and_version(self) -> None:
        self.assertRegex(self.output("--version"), r"^sinew \d+\.\d+\.\d+\n$")
        for command in ("info", "check", "sample", "graph", "bench"):
            self.assertIn(f"  {command} ", self.output("--help"))
            text = self.output(command, "--help")
            self.assertTrue(text.startswith(f"Usage: sinew {command} "))
            self.assertLessEqual(max(map(len, text.splitlines())), 80)
            self.assertEqual(self.output("help", command), text)

    def test_wrong_usage(self) -> None:
        self.assertEqual(run().returncode, 2)
        self.refused(2, 'did you mean "sample"', "smaple")
        self.refused(2, "needs a TAKE", "sample")
        self.refused(2, "unexpected argument", "sample", self.rig, "more")
        self.refused(2, "did you mean --frames", "sample", self.rig, "--frame", "3")
        self.refused(2, "needs a value", "sample", self.rig, "--frames")
        self.refused(2, "takes no value", "sample", self.rig, "--vertices=1")
        self.refused(2, "given twice", "sample", self.rig, "--fps=1", "--fps=2")
        for frames in ("", "1,", "-1", "3-2", "1.5", "99999999999"):
            self.refused(2, "--frames takes", "sample", self.rig, "--frames", frames)
        for count in ("0", "1.5", "nan", "1e99", "0x10", "1,000"):
            self.refused(2, "--count takes", "bench", self.rig, "--count", count)

    def test_failures(self) -> None:
        self.refused(1, "past the end", "sample", self.take(), "--frames", "0,21")
        self.refused(1, "bare model", "sample", self.take(), "--clip", "X")
        self.refused(1, "gone.json", "sample", self.folder / "gone.json")
        self.refused(1, "this is a graph", "sample", self.write("g.json", graph("A")))
        self.refused(1, "FBX", "info", self.write("m.fbx", b"Kaydara FBX Binary  \0\x1a\0" + bytes(40)))
        self.refused(1, "t.json:2:2", "sample", self.write("t.json", '{"model": "rig.gltf"\n "fps": 1}'))

    def test_the_simd_path(self) -> None:
        result = run("bench", self.rig, "--count=1", "--frames=1", simd="scalar")
        self.assertEqual(json.loads(result.stdout)["simd"], "scalar")
        for name in ("mmx", "wasm"):
            result = run("sample", self.rig, simd=name)
            self.assertEqual((result.returncode, result.stdout), (1, ""))
            self.assertIn(f'SINEW_SIMD is "{name}"', result.stderr)

    @unittest.skipUnless(Path("/dev/full").exists(), "needs /dev/full")
    def test_lost_output_is_a_failure(self) -> None:
        for command in ("info", "sample", "graph"):
            with open("/dev/full", "wb") as full:
                result = subprocess.run([*PROGRAM, command, self.take()], stdout=full, stderr=subprocess.PIPE)
            self.assertEqual((result.returncode, result.stderr.count(b"cannot write")), (1, 1))


class BareModels(ProgramTest):
    def test_a_clip_loops_for_its_length(self) -> None:
        arm = EXAMPLES / "arm.glb"
        clips = self.lines("info", arm, "--json")[0]["clips"]
        for word, clip in (("--fps=60", clips[0]), ("--clip=2", clips[2]), ("--clip=" + clips[1]["name"], clips[1])):
            last = self.lines("sample", arm, "--no-nodes", word)[-1]
            self.assertEqual((last["layers"][0]["state"], last["frame"]), (clip["name"], round(clip["duration"] * 60)))
        self.assertEqual(len(self.lines("sample", arm, "--duration=9", "--fps=2", "--no-nodes")), 19)
        self.refused(1, 'did you mean "stow"', "sample", arm, "--clip", "stwo")

    def test_files_outside_the_folder_need_an_option(self) -> None:
        self.write("data.bin", bytes(36))
        (self.folder / "in").mkdir()
        model = self.write("in/m.gltf", RIG | {"buffers": [{"byteLength": 36, "uri": "../data.bin"}]})
        self.refused(1, "--allow-outside", "info", model)
        self.assertIn("Face", self.output("info", model, "--allow-outside"))

    def test_every_command_that_loads_has_a_memory_limit(self) -> None:
        model, out = EXAMPLES / "character.glb", self.folder / "out.glb"
        mask = self.write("m.mask.json", "{}")
        commands: list[list[str | Path]] = [[name, model] for name in ("info", "check", "sample", "graph", "bench")]
        commands += [["bake", model, "-o", out], ["convert", model, "-o", out], ["check", mask, "--model", model]]
        for fields in ({"clips": [str(model)]}, {"attachments": [{"model": str(model), "node": "Hip"}]}):
            commands.append(["sample", self.write(f"{len(commands)}.json", {"model": "rig.gltf"} | fields)])
        for words in commands:
            result = run(*words, "--memory-limit=64K")
            self.assertEqual(result.returncode, 1, words)
            self.assertRegex(result.stderr, "the memory limit.*; --memory-limit raises it\n")
        for size in ("64", "0.5g", "4 GiB", "1e30"):
            self.assertIn("Hips", self.output("info", model, "--memory-limit", size))
        for size in ("0", "-1", "4T", "G", ""):
            self.refused(2, "--memory-limit takes", "info", model, "--memory-limit", size)


class Info(ProgramTest):
    def test_text_and_json(self) -> None:
        text = self.output("info", self.rig)
        self.assertRegex(text, r"\n +3 {8}Foot +Root/Hip/Knee/Foot\n")
        self.assertIn("Face: blink, smile", text)
        info = self.lines("info", self.take(), "--json")[0]
        self.assertEqual(info["nodes"][2], {"name": "Knee", "path": "Root/Hip/Knee", "parent": 1})
        self.assertEqual((info["nodes"][4]["targets"], info["meshes"][0]["vertices"]), (["blink", "smile"], 3))

    def test_names_stay_text(self) -> None:
        model = self.write("m.gltf", {"asset": RIG["asset"], "nodes": [{"name": HOSTILE}]})
        self.assertNotRegex(self.output("info", model), "\x1b|\nend")
        self.assertEqual(self.lines("info", model, "--json")[0]["nodes"][0]["name"], HOSTILE)

    def test_a_long_chain_gives_a_listing_in_proportion(self) -> None:
        nodes = [{"children": [i + 1]} for i in range(4999)] + [{}]
        text = self.output("info", self.write("m.gltf", {"asset": RIG["asset"], "nodes": nodes}))
        self.assertIn("node_4998/node_4999\n", text)
        self.assertLess(len(text), 300 * len(nodes))


class Check(ProgramTest):
    def test_one_run_lists_every_problem_in_order(self) -> None:
        self.write(
            "g.json", '{"layers": [{"name": "L", "states": [\n{"name": "A", "lop": false}],\n"mask": {"Hips": true}}]}'
        )
        text = """{"model": "rig.gltf", "graph": "g.json", "script": [
{"at": 1, "do": "play", "layer": "M", "state": "b"},
{"do": "addLayer", "layer": "M", "weight": "1"},
{"do": "assignAnimation", "layer": "M", "state": "B", "clip": "gone"},
{"do": "play", "layer": "M", "state": "B"}],
"durration": 3}"""
        result = run("check", self.write("t.json", text))
        self.assertEqual(result.returncode, 1)
        self.assertEqual(
            re.findall(r"(\w+\.json:\d+:\d+: \w+)", result.stderr),
            [
                "t.json:2:48: error",
                "t.json:3:44: error",
                "t.json:4:63: error",
                "t.json:6:1: error",
                "g.json:2:10: warning",
                "g.json:2:15: error",
                "g.json:3:10: error",
            ],
        )
        self.assertIn("6 errors, 1 warning", result.stdout)
        self.refused(1, "all 6 errors", "sample", self.folder / "t.json")

    def test_graphs_and_masks_against_a_model(self) -> None:
        path = self.write("g.json", {"layers": [{"name": "L", "states": [{"name": "Run"}]}]})
        self.assertIn("no problems", self.output("check", path))
        self.assertEqual(run("check", path, "--model", self.rig).returncode, 0)
        self.assertEqual(run("check", path, "--model", self.rig, "--strict").returncode, 1)
        mask = self.write("m.json", {"Knee": True, "Feet": True})
        self.refused(2, "--model", "check", mask)
        self.assertIn("m.json:1:16: error", run("check", mask, "--model", self.rig).stderr)

    @runs_lua
    def test_a_takes_lua_script(self) -> None:
        take = self.take(lua="a.script", script=[{"do": "addLayer", "layer": "Top"}])
        for text, words in {
            None: "a.script",
            "function init(self)\n  local = 1\nend": "a.script:2: error: ",
            'function init(self)\n\n  model.play_anim("#model", "gone", go.PLAYBACK_NONE)\nend': "a.script:3: error: ",
        }.items():
            if text:
                self.write("a.script", text)
            result = run("check", take)
            self.assertEqual((result.returncode, result.stdout), (1, f"{take}: 1 error, 0 warnings\n"))
            self.assertIn(words, result.stderr)
        self.write("a.script", 'print("unheard")')
        self.assertEqual(self.output("check", take), f"{take}: no problems\n")

    @runs_lua
    def test_the_examples_are_clean(self) -> None:
        for path in [*EXAMPLES.glob("*.take.json"), *EXAMPLES.glob("*.glb")]:
            self.assertIn("no problems", self.output("check", path))


class Explain(ProgramTest):
    def test_each_transition_has_a_reason(self) -> None:
        take = self.take(graph=graph("A"), script=[{"at": 1, "do": "set", "parameter": "go", "value": True}])
        waiting, leaving = self.lines("sample", take, "--frames", "5,11", "--explain", "--no-nodes")
        reasons = {(entry["to"], entry["verdict"]): entry["reason"] for entry in waiting["explain"]}
        self.assertEqual(reasons["B", "condition"], "it needs go == true, and go is false")
        self.assertIn("exit time of 1.5 is still to come", reasons["C", "waiting"])
        self.assertEqual([entry["to"] for entry in leaving["explain"] if entry["verdict"] == "taken"], ["B"])
        self.assertEqual([entry["state"] for entry in leaving["entered"]], ["B"])
        self.assertNotIn("nodes", leaving)


class Graph(ProgramTest):
    def test_mermaid(self) -> None:
        text = self.output("graph", self.write("g.json", graph(HOSTILE)), "--format", "mermaid")
        self.assertIn('l0_s0 --> |"go == true<br/>fade 0.25 s"| l0_s1\n', text)
        self.assertIn("l0_START --> l0_s0\n", text)
        label = re.findall(r'l0_s0\("(.*)<br/>empty"\)\n', text)[0]
        self.assertRegex(label, r"^([\w ]|#\d+;)+$")

    def test_names_that_mermaid_would_act_on_and_long_ones(self) -> None:
        for name, label in {
            "direction TB": "#100;irection TB",
            "1. a_b _c_": "1#46; a_b #95;c_",
            "é" * 200: "é" * 149 + "...",
        }.items():
            self.assertIn(f'("{label}<br/>', self.output("graph", self.write("g.json", graph(name)), "--mermaid"))

    def test_edges_join_the_states_that_they_name(self) -> None:
        text = self.output("graph", self.write("g.json", graph("Z")))
        self.assertEqual(re.findall(r"l0_(\w+) -> l0_(\w+)", text), [("s0", "s1"), ("s0", "s2"), ("START", "s0")])

    @unittest.skipUnless(shutil.which("dot"), "needs Graphviz")
    def test_graphviz_shows_names_as_they_are(self) -> None:
        text = self.output("graph", self.take(graph=graph(HOSTILE)))
        picture = subprocess.run(["dot", "-Tsvg"], input=text, capture_output=True, encoding="utf-8", check=True)
        shown = [(element.text or "").replace("\xa0", " ") for element in ElementTree.fromstring(picture.stdout).iter()]
        self.assertEqual(shown.count(HOSTILE.replace("\x1b", "\\u001b").replace("\n", "\\n")), 2)


class Bench(ProgramTest):
    def test_the_checksum_follows_the_work_and_not_the_threads(self) -> None:
        def checksum(*words: str) -> str:
            line = self.lines("bench", take, "--count=70", *words)[0]
            self.assertLessEqual(line["ns_per_character_min"], line["ns_per_character"])
            self.assertEqual("ns_per_vertex" in line, "--skin" in words)
            return str(line["checksum"])

        clips = [slide("X", "Root", [0, 0, 0], [1, 0, 0])]
        play: Json = {"do": "playAnim", "clip": "X"}
        take = self.take(clips=clips, script=[play])
        plain = checksum("--frames=17")
        for words in (["--threads=3"], ["--skin", "--threads=2"], ["--no-pose"]):
            self.assertEqual(checksum("--frames=17", *words), plain)
        others = [checksum("--frames=16"), checksum("--frames=17", "--seek")]
        take = self.take(clips=clips, script=[play, {"at": 1.5, "do": "pause"}])
        self.assertEqual(len({plain, *others, checksum("--frames=17")}), 4)


if __name__ == "__main__":
    main()
