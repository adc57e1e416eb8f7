"""Uses the viewer as a person would: test_view.py SINEW EXAMPLES [TEST...]"""

import json
import os
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from window import Display, Viewer

SINEW, EXAMPLES = sys.argv[1], Path(sys.argv[2])


def count_pink(pixels: bytes) -> int:
    """Pixels in the second layer's colour."""
    colors = zip(pixels[2::4], pixels[1::4], pixels[0::4])
    return sum(red > 250 and abs(green - 102) < 3 and abs(blue - 204) < 3 for red, green, blue in colors)


class ViewerTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp())
        self.addCleanup(shutil.rmtree, self.folder)
        shutil.copytree(EXAMPLES, self.folder, dirs_exist_ok=True)

    def start(self, take: str, draft: bool = True) -> Viewer:
        self.display = Display(self.folder)
        self.addCleanup(self.display.close)
        viewer = Viewer(self.display, [SINEW, "view", take] + ["--draft"] * draft, self.folder)
        self.addCleanup(viewer.kill)
        viewer.expect("pause", "Pause")
        return viewer

    def pause_at(self, viewer: Viewer, share: float, duration: float) -> None:
        viewer.click("time", share)
        viewer.expect("pause", "Play")
        viewer.expect_between("time", (share - 0.03) * duration, (share + 0.03) * duration)

    def test_without_a_display_it_points_to_render(self) -> None:
        environment = {name: value for name, value in os.environ.items() if "DISPLAY" not in name}
        run = subprocess.run([SINEW, "view", "arm.take.json"], cwd=self.folder, env=environment, capture_output=True)
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stderr, b"no display.*sinew render")

    def test_a_recording_is_replayed_and_a_layer_says_why_it_stays(self) -> None:
        frames = [{"do": "update", "dt": dt} for dt in [0.01, 0.3, 0.02] * 30]
        jump = {"do": "set", "parameter": "jump", "value": True}
        script = [*frames[:60], jump, {"do": "setSpeed", "speed": 0.01}, *frames[60:]]
        take = {"model": "character.glb", "graph": "character.graph.json", "script": script}
        (self.folder / "game.take.json").write_text(json.dumps(take))
        viewer = self.start("game.take.json")
        self.pause_at(viewer, 0.9, 9.9)
        viewer.expect("Base/state", "Jump")
        viewer.click("Base/why")
        viewer.expect_words("Base/reason", "To Move: a fade is running")
        self.pause_at(viewer, 0.5, 9.9)
        viewer.expect("Base/reason", "To Jump: it needs jump == true, and jump is false")

    def test_the_arm_example_and_its_things_to_try(self) -> None:
        viewer = self.start("arm.take.json")
        viewer.expect("Wrist/weight", "0")
        for weight in "101":
            viewer.click("picture")
            viewer.expect("Wrist/weight", weight)

        viewer.click("Wrist/edit mask")
        viewer.expect("mask/node/arm_wrist_roll", "on")
        viewer.expect("mask/node/arm_upper", "off")
        self.pause_at(viewer, 0.25, 6)
        viewer.expect("Wrist/weight", "1")
        wrist_only = viewer.picture()

        viewer.click("mask/node/arm_upper")
        viewer.expect("mask/node/arm_forearm", "on")
        from_upper = viewer.expect_new_picture(wrist_only)
        self.assertGreater(count_pink(from_upper), 1.5 * count_pink(wrist_only))
        self.assertGreater(count_pink(wrist_only), 0)

        viewer.click("Wrist/mask")
        viewer.expect("Wrist/mask", "off")
        self.assertGreater(count_pink(viewer.expect_new_picture(from_upper)), count_pink(from_upper))
        viewer.click("Wrist/mask")
        viewer.wait("the mask to come back", lambda: viewer.pixels() == from_upper)

        viewer.choose("Wrist/blend", "Additive")
        viewer.expect_new_picture(from_upper)
        viewer.choose("Base/state", "clip/stow")
        viewer.expect_words("last event", "Base: entered stow")
        viewer.click("Base/weight")
        viewer.expect_between("Base/weight", 0.4, 0.6)

        viewer.click("reset")
        viewer.expect("Wrist/blend", "Overwrite")
        viewer.expect("mask/node/arm_upper", "off")
        self.display.send("key", "ctrl+q")
        self.assertEqual(viewer.process.wait(120), 0)

    def test_a_ticked_mask_is_saved(self) -> None:
        viewer = self.start("arm.take.json")
        viewer.click("Wrist/edit mask")
        viewer.click("mask/none")
        viewer.expect("mask/node/arm_wrist_roll", "off")
        viewer.click("mask/node/arm_forearm")
        self.display.send("keydown", "shift", *viewer.point("mask/node/arm_base"), "click", 1, "keyup", "shift")
        viewer.expect("mask/node/arm_base", "on")
        viewer.expect("mask/node/arm_column", "off")
        viewer.click("mask/save")
        viewer.expect("mask/outcome", "Saved")
        viewer.expect("mask/save", "Replace the file")

        path = self.folder / "arm.take.json"
        take = json.loads(path.read_text())
        saved = json.loads((self.folder / "wrist.mask.json").read_text())
        take["script"].append({"do": "setMask", "layer": "Wrist", "mask": saved})
        viewer.click("reset")
        viewer.expect("mask/node/arm_base", "off")
        path.write_text(json.dumps(take))
        viewer.expect("mask/node/arm_base", "on")
        ticks = [viewer.value(f"mask/node/arm_{name}") for name in ["column", "upper", "forearm", "finger_left"]]
        self.assertEqual(ticks, ["off", "off", "on", "on"])

        viewer.type_into("mask/path", "no/m")
        viewer.click("mask/save")
        viewer.expect_words("mask/outcome", "Not saved")
        viewer.type_into("mask/path", path.name)
        viewer.click("mask/save")
        viewer.expect_words("mask/outcome", "own input files")
        self.assertEqual(json.loads(path.read_text()), take)

    def test_a_removed_layer_stays_away_until_a_reset(self) -> None:
        viewer = self.start("character.take.json")
        viewer.expect("Base/blend", "Overwrite")
        top = viewer.frame["Base/blend"]["place"][1]
        viewer.click("Base/remove")
        self.pause_at(viewer, 0.01, json.loads((EXAMPLES / "character.take.json").read_text())["duration"])
        self.assertEqual((viewer.frame["Aim/blend"]["place"][1], viewer.value("Aim/blend")), (top, "Model space"))
        self.assertNotIn("Base/blend", viewer.frame)
        viewer.click("reset")
        viewer.expect("Base/blend", "Overwrite")

    def test_editing_a_mask_keeps_its_properties(self) -> None:
        path = self.folder / "lamp.take.json"
        take = {
            "model": "arm.glb",
            "properties": [{"name": "glow"}, {"name": "hum"}],
            "script": [{"do": "setMask", "mask": {"glow": {"weight": 0.5}}}],
        }
        path.write_text(json.dumps(take))
        viewer = self.start(path.name)
        viewer.click("Base/edit mask")
        viewer.click("mask/node/arm_base")
        viewer.click("mask/node/hum")
        viewer.expect("mask/node/hum", "on")
        path.write_text(json.dumps({**take, "script": []}))
        viewer.expect_words("last event", "reloaded")
        viewer.click("mask/save")
        viewer.expect("mask/outcome", "Saved")
        self.assertEqual(
            json.loads((self.folder / "base.mask.json").read_text()),
            {"arm_base": {"children": True}, "glow": {"weight": 0.5}, "hum": {"weight": 1}},
        )

    def test_an_expression_moves_its_targets(self) -> None:
        take = {"model": "character.glb", "expressions": {"grin": {"targets": {"smile": 0.5}}}}
        (self.folder / "grin.take.json").write_text(json.dumps(take))
        viewer = self.start("grin.take.json")
        viewer.click("expression/grin/value", 0.99)
        viewer.expect_between("target/smile/weight", 0.45, 0.5)

    def test_the_shape_its_sliders_and_the_camera(self) -> None:
        viewer = self.start("shape.take.json")
        viewer.expect("Base/state", "TheWave")
        for clip in ["Pulse", "Individuals", "TheWave"]:
            viewer.click("picture")
            viewer.expect("Base/state", clip)
        self.pause_at(viewer, 0.5, 8)
        animated, time, weight = viewer.picture(), viewer.number("time"), viewer.number("target/arm_1/weight")

        viewer.click("target/arm_1/weight", 0.99 if weight < 0.5 else 0.01)
        viewer.expect("target/arm_1/hold", "on")
        viewer.expect_new_picture(animated)
        viewer.click("target/arm_1/hold")
        viewer.expect_between("target/arm_1/weight", weight, weight)

        before = viewer.picture()
        self.display.send(*viewer.point("picture"), "mousedown", 1, "mousemove_relative", 80, 0, "mouseup", 1)
        turned = viewer.expect_new_picture(before)
        self.display.send("click", 4)
        viewer.expect_new_picture(turned)
        viewer.click("step")
        viewer.expect_between("time", time + 0.039, time + 0.041)
        self.assertEqual(viewer.value("Base/state"), "TheWave", "a drag is no click")

    def test_parameters_take_over_from_the_timeline(self) -> None:
        viewer = self.start("character.take.json")
        viewer.expect("timeline", "on")
        self.pause_at(viewer, 0.02, 8)
        viewer.click("parameter/speed/value", 0.99)
        viewer.expect("timeline", "off")
        viewer.expect_between("parameter/speed/value", 2, 2)
        viewer.click("parameter/aim/value")
        viewer.expect("Aim/state", "Aim")
        viewer.click("parameter/jump/value")
        viewer.expect("Base/state", "Jump")
        viewer.click("pause")
        viewer.expect("Base/state", "Move")
        viewer.expect_words("last event", "in Run")

    def test_the_model_stays_framed_when_the_picture_narrows(self) -> None:
        viewer = self.start("arm.take.json")
        self.pause_at(viewer, 0.5, 6)
        viewer.click("Wrist/edit mask")
        viewer.expect("mask/node/arm_upper", "off")
        narrowed = viewer.picture()
        self.display.send(*viewer.point("picture"), "click", 4)
        viewer.expect_new_picture(narrowed)
        viewer.click("frame")
        viewer.wait("the same framing", lambda: viewer.pixels() == narrowed)

    def test_a_crowd(self) -> None:
        viewer = self.start("arm.take.json", draft=False)
        self.pause_at(viewer, 0.5, 6)
        alone = viewer.picture()
        viewer.click("crowd", 0.2)
        viewer.expect_between("crowd", 3, 12)
        viewer.expect_new_picture(alone)
        viewer.expect_words("frame time", " ms")

    def test_files_reload_and_a_broken_one_is_shown(self) -> None:
        viewer = self.start("arm.take.json")
        viewer.click("Wrist/edit mask")
        viewer.click("mask/node/arm_upper")
        viewer.expect("mask/node/arm_upper", "on")
        take, script, model = (self.folder / name for name in ["arm.take.json", "arm.script", "arm.glb"])
        for path, broken, words in [
            (take, b'{\n"model": }', "arm.take.json:2:"),
            (model, b"glTF", "arm.glb"),
            (script, b"\n\nfunction (", "arm.script:3:"),
            (script, b"function update()\nwhile true do end end", "arm.script:2: stopped"),
        ]:
            good = path.read_bytes()
            path.write_bytes(broken)
            viewer.expect_words("error", words)
            time = viewer.value("time")
            viewer.wait("the animation to go on", lambda: viewer.value("time") != time)
            path.write_bytes(good)
            viewer.expect("error", None)

        take.write_text(take.read_text().replace('"Idle"', '"Waiting"'))
        viewer.expect("Base/state", "Waiting")
        self.assertEqual(viewer.value("mask/node/arm_upper"), "on")

    def test_clip_sets_tags_hidden_parts_and_a_graphs_own_files(self) -> None:
        base = {"name": "Base", "states": [{"name": "Calm", "tags": ["safe"], "states": [{"name": "Idle"}]}]}
        graph = {
            "parameters": {"mood": {"type": "FLOAT", "value": 0.5}},
            "clips": [{"file": "more.glb", "clip": "Wave", "name": "Hello"}],
            "clipSets": {"friendly": {"Idle": "Hello"}},
            "layers": [base, {"name": "Face", "weightParameter": "mood"}],
        }
        shutil.copy(self.folder / "character.glb", self.folder / "more.glb")
        take = {"model": "character.glb", "graph": graph, "duration": 2}
        (self.folder / "game.take.json").write_text(json.dumps(take))
        viewer = self.start("game.take.json")
        viewer.expect("Base/tags", "Calm, safe")
        viewer.expect("Face/weight", "0.50, by mood")
        self.pause_at(viewer, 0.5, 2)
        idle = viewer.picture()
        viewer.choose("clip set", "friendly")
        viewer.expect("clip set", "friendly")
        waving = viewer.expect_new_picture(idle)
        (self.folder / "game.take.json").write_text(json.dumps(take | {"hidden": "Face"}))
        viewer.expect_new_picture(waving)
        self.assertEqual(viewer.value("clip set"), "friendly")
        (self.folder / "more.glb").write_bytes(b"glTF")
        viewer.expect_words("error", "more.glb")

    def test_a_models_buffer_and_image_reload(self) -> None:
        def write_triangle(top: float) -> None:
            (self.folder / "my mesh.bin").write_bytes(struct.pack("<9f", 0, 0, 0, 1, 0, 0, top, 1, 0))

        model = {
            "asset": {"version": "2.0"},
            "nodes": [{"mesh": 0}],
            "meshes": [{"primitives": [{"attributes": {"POSITION": 0, "TEXCOORD_0": 1}, "material": 0}]}],
            "materials": [{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
            "textures": [{"source": 0}],
            "images": [{"uri": "skin.png"}],
            "accessors": [{"bufferView": 0, "componentType": 5126, "count": 3, "type": t} for t in ["VEC3", "VEC2"]],
            "bufferViews": [{"buffer": 0, "byteLength": 36}],
            "buffers": [{"uri": "my%20mesh.bin", "byteLength": 36}],
        }
        (self.folder / "triangle.gltf").write_text(json.dumps(model))
        write_triangle(0)
        viewer = self.start(str(self.folder / "triangle.gltf"))
        first = viewer.picture()
        write_triangle(1)
        leaning = viewer.expect_new_picture(first)
        shutil.copy(EXAMPLES.parent / "docs/images/viewer.png", self.folder / "skin.png")
        viewer.expect_new_picture(leaning)


if __name__ == "__main__":
    if not (shutil.which("Xvfb") and shutil.which("xdotool")):
        print("Skipped: this needs Xvfb and xdotool")
        sys.exit(77)
    unittest.main(argv=sys.argv[:1] + sys.argv[3:])
