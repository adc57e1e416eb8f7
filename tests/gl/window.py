"""Runs a program on a virtual screen, and checks that it draws something colourful that moves.

Usage: window.py PICTURE.ppm PROGRAM ARGUMENT...
"""

import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WIDTH, HEIGHT = 640, 400


def read_screen(folder: str) -> list[bytes]:
    """The RGB pixels of the XWD file that Xvfb keeps its screen in."""
    data = (Path(folder) / "Xvfb_screen0").read_bytes()
    header = struct.unpack(">25I", data[:100])
    start = header[0] + 12 * header[19]
    pixels = struct.iter_unpack("BBBx", data[start:][: 4 * WIDTH * HEIGHT])
    return [bytes(reversed(pixel)) for pixel in pixels]


def count_fur(pixels: list[bytes]) -> int:
    """The demo character is orange, and nothing else on the screen is."""
    return sum(red > 120 and red > blue + 60 for red, _, blue in pixels)


def watch(program: "subprocess.Popen[bytes]", folder: str, picture: Path) -> None:
    first: list[bytes] = []
    deadline = time.monotonic() + 60
    while program.poll() is None and time.monotonic() < deadline:
        time.sleep(0.2)
        pixels = read_screen(folder)
        if not 2000 < count_fur(pixels) < WIDTH * HEIGHT / 4:
            continue
        first = first or pixels
        if sum(old != new for old, new in zip(first, pixels)) > 300:
            picture.write_bytes(b"P6 %d %d 255\n" % (WIDTH, HEIGHT) + b"".join(pixels))
            return
    seen = "stands still" if first else "never appears"
    sys.exit(f"the character {seen}; the program's exit status is {program.poll()}")


def main() -> None:
    if not shutil.which("Xvfb"):
        sys.exit(77)
    with tempfile.TemporaryDirectory() as folder:
        size = f"{WIDTH}x{HEIGHT}x24"
        command = ["Xvfb", "-displayfd", "1", "-screen", "0", size, "-fbdir", folder]
        with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as screen:
            try:
                assert screen.stdout
                display = f"DISPLAY=:{int(screen.stdout.readline())}"
                with subprocess.Popen(["env", display, *sys.argv[2:]]) as program:
                    try:
                        watch(program, folder, Path(sys.argv[1]))
                    finally:
                        program.terminate()
            finally:
                screen.terminate()


if __name__ == "__main__":
    main()
