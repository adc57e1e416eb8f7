"""How the program writes a file, through `sinew bake`."""

import os
import resource
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from program import PROGRAM, ProgramTest, main


class Output(ProgramTest):
    def setUp(self) -> None:
        super().setUp()
        self.out = self.folder / "out.glb"
        self.output("bake", self.rig, "-o", self.out)
        self.expected = self.out.read_bytes()
        self.out.unlink()

    def bake(self, **options: Any) -> "subprocess.CompletedProcess[bytes]":
        return subprocess.run([*PROGRAM, "bake", self.rig, "-o", self.out], stderr=subprocess.PIPE, **options)

    def bake_without_room(self) -> None:
        before = sorted(self.folder.rglob("*"))
        result = self.bake(preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100)))
        self.assertEqual(result.returncode, 1)
        self.assertIn(b"cannot write", result.stderr)
        self.assertEqual(sorted(self.folder.rglob("*")), before)

    def test_a_failed_write_leaves_no_file_and_keeps_an_earlier_one(self) -> None:
        self.bake_without_room()
        self.out.write_text("earlier")
        self.bake_without_room()
        self.assertEqual(self.out.read_text(), "earlier")

    def test_a_replaced_file_keeps_its_mode_and_its_neighbours(self) -> None:
        self.out.touch(0o600)
        neighbour = self.write("out.glb.0.tmp", "not the program's")
        self.assertEqual(self.bake().returncode, 0)
        self.assertEqual((self.out.read_bytes(), self.out.stat().st_mode & 0o777), (self.expected, 0o600))
        self.assertEqual(sorted(self.folder.iterdir()), [self.out, neighbour, self.rig])
        self.assertEqual(neighbour.read_text(), "not the program's")

    def test_a_folder_is_refused(self) -> None:
        self.out.mkdir()
        self.refused(1, "directory", "bake", self.rig, "-o", self.out)
        self.assertEqual(sorted(self.folder.rglob("*")), [self.out, self.rig])

    def test_a_link_is_followed_whether_or_not_its_file_exists(self) -> None:
        (self.folder / "far").mkdir()
        self.out.symlink_to("far/next.glb")
        (self.folder / "far/next.glb").symlink_to("last.glb")
        for _ in range(2):
            self.bake_without_room()
            self.assertEqual(self.bake().returncode, 0)
            self.assertTrue(self.out.is_symlink())
            self.assertEqual((self.folder / "far/last.glb").read_bytes(), self.expected)

    def test_a_loop_of_links_is_refused(self) -> None:
        self.out.symlink_to("out.glb")
        self.refused(1, "symbolic links", "bake", self.rig, "-o", self.out)
        self.assertEqual(os.readlink(self.out), "out.glb")

    def test_standard_output_is_written_in_place(self) -> None:
        if not Path("/dev/stdout").exists():
            self.skipTest("needs /dev/stdout")
        self.out.symlink_to("/dev/stdout")
        self.assertEqual(self.bake(stdout=subprocess.PIPE).stdout, self.expected)
        with open(self.folder / "named", "w+b") as named, tempfile.TemporaryFile() as nameless:
            for file in (named, nameless):
                self.assertEqual(self.bake(stdout=file).returncode, 0)
                file.seek(0)
                self.assertEqual(file.read(), self.expected)


if __name__ == "__main__":
    main()
