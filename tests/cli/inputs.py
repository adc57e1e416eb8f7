"""No command writes over a file that it was given, and an interrupted one leaves nothing behind."""

import os
import signal
import subprocess
import time
from pathlib import Path

from program import EXAMPLES, PROGRAM, RIG, ProgramTest, main, moves, renders, run


class Inputs(ProgramTest):
    def setUp(self) -> None:
        """A take that names one file of each kind."""
        super().setUp()
        self.write("data.bin", bytes(36))
        outside = {"buffers": [{"byteLength": 36, "uri": "data.bin"}], "images": [{"uri": "skin%20%32.png"}]}
        self.write("rig.gltf", RIG | outside)
        self.write("moves.gltf", moves("Hip", "M") | {"images": [{"uri": "unread.png"}]})
        self.write("hat.gltf", RIG | {"images": [{"uri": "hat.png"}]})
        for name in ("skin 2.png", "unread.png", "hat.png", "run.script", "other.script", "a.vp", "a.fp"):
            self.write(name, " ")
        self.write("g.json", {"layers": [{"name": "Base", "states": [{"name": "M"}]}]})
        self.write("m.json", "{}")
        self.path = self.take(
            clips=["moves.gltf"],
            graph="g.json",
            lua="run.script",
            attachments=[{"model": "hat.gltf"}],
            script=[{"do": "setMask", "mask": "m.json"}],
        )
        self.sources = [path for path in self.folder.iterdir() if path.name not in ("other.script", "a.vp", "a.fp")]

    def contents(self) -> dict[Path, bytes]:
        return {path: path.read_bytes() for path in self.folder.iterdir() if path.is_file()}

    def kept(self, *words: str | Path) -> None:
        before = self.contents()
        result = run(*words)
        self.assertEqual(result.returncode, 1, result.stderr)
        self.assertIn("own input files", result.stderr)
        self.assertEqual(self.contents(), before)

    def test_no_file_of_a_take_is_replaced_through_a_link(self) -> None:
        self.assertEqual(len(self.sources), 11)
        out = self.folder / "out.glb"
        for source in self.sources:
            for link in (out.symlink_to, out.hardlink_to):
                link(source)
                for command in ("bake", "convert"):
                    with self.subTest(source=source.name, link=link.__name__, command=command):
                        self.kept(command, self.path, "-o", out)
                out.unlink()

    def test_another_spelling_is_the_same_file(self) -> None:
        model = self.write("m.glb", (EXAMPLES / "shape.glb").read_bytes())
        (self.folder / "here").symlink_to(".")
        for spelling in (model, f"{self.folder}/here/.//m.glb", os.path.relpath(model)):
            self.kept("bake", model, "-o", spelling)

    @renders
    def test_render_keeps_textures(self) -> None:
        for words in ([], ["--sheet=2"], ["--frame=1"]):
            self.kept("render", self.path, "-o", self.folder / "unread.png", *words)
        self.kept("render", self.rig, "-o", self.folder / "skin %d.png", "--duration=1")
        self.kept("render", self.rig, "-o", self.folder / "skin %d.png", "--duration=1", "--frame=2")
        self.assertEqual(run("render", self.rig, "-o", self.folder / "skin %d.png", "--size=8x8").returncode, 0)

    @renders
    def test_render_keeps_the_files_of_its_options(self) -> None:
        for option, name in (("--lua", "other.script"), ("--vertex-shader", "a.vp"), ("--fragment-shader", "a.fp")):
            out = self.folder / f"{name}.gif"
            out.symlink_to(name)
            self.kept("render", self.path, option, self.folder / name, "-o", out)


@renders
class Interruptions(ProgramTest):
    def test_repeated_signals_leave_no_temporary_file(self) -> None:
        words = ["render", EXAMPLES / "shape.glb", "--size=8x8", "--duration=1000", "-o", self.folder / "%d.png"]
        for number in (signal.SIGTERM, signal.SIGTERM, signal.SIGHUP):
            # A shell may hand a signal down as ignored.
            with subprocess.Popen([*PROGRAM, *words], preexec_fn=lambda: signal.signal(number, signal.SIG_DFL)) as job:
                while job.poll() is None and len(os.listdir(self.folder)) < 50:
                    time.sleep(0.02)
                while job.poll() is None:
                    job.send_signal(number)
            self.assertEqual((job.returncode, os.listdir(self.folder)), (-number, ["rig.gltf"]))


if __name__ == "__main__":
    main()
