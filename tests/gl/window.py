"""Runs a program on a virtual screen, and checks that it draws something colourful that moves.

Usage: window.py PICTURE.ppm PROGRAM ARGUMENT...
"""

import operator
import shutil
import struct
import subprocess
import sys
import tempfile
import time
from pathlib import Path

WIDTH, HEIGHT = 640, 400


def read_screen(folder: str) -> bytes:
    """Red, green and blue for each pixel of the XWD file that Xvfb keeps its screen in."""
    data = (Path(folder) / "Xvfb_screen0").read_bytes()
    header = struct.unpack(">25I", data[:100])
    stored = data[header[0] + 12 * header[19] :][: 4 * WIDTH * HEIGHT]
    pixels = bytearray(3 * WIDTH * HEIGHT)
    for channel in range(3):
        pixels[channel::3] = stored[2 - channel :: 4]
    return bytes(pixels)


def count_fur(pixels: bytes) -> int:
    """The demo character is orange, and nothing else on the screen is."""
    return sum(red > 120 and red > blue + 60 for red, blue in zip(pixels[0::3], pixels[2::3]))


def count_changed(old: bytes, new: bytes) -> int:
    return sum(map(operator.ne, struct.iter_unpack("3s", old), struct.iter_unpack("3s", new)))


def watch(program: "subprocess.Popen[bytes]", folder: str, picture: Path) -> None:
    first = b""
    deadline = time.monotonic() + 60
    while program.poll() is None and time.monotonic() < deadline:
        time.sleep(0.2)
        pixels = read_screen(folder)
        if not 2000 < count_fur(pixels) < WIDTH * HEIGHT / 4:
            continue
        first = first or pixels
        if count_changed(first, pixels) > 300:
            picture.write_bytes(b"P6 %d %d 255\n" % (WIDTH, HEIGHT) + pixels)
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
