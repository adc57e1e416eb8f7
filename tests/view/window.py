"""Drives `sinew view` in a private X server with real pointer and key events, and reads its controls and pixels."""

import json
import os
import struct
import subprocess
import threading
from pathlib import Path
from typing import Any, Callable, Dict, List, Optional

Frame = Dict[str, Dict[str, Any]]
WIDTH, HEIGHT = 900, 640
PATIENCE = 120  # seconds; only a failing test waits this long


class Display:
    """An Xvfb whose screen is a file in `folder`."""

    def __init__(self, folder: Path) -> None:
        reading, writing = os.pipe()
        self.screen = folder / "Xvfb_screen0"
        self.server = subprocess.Popen(
            ["Xvfb", "-displayfd", str(writing), "-screen", "0", f"{WIDTH}x{HEIGHT}x24", "-fbdir", str(folder)]
            + ["-nolisten", "tcp", "-noreset", "-r"],
            pass_fds=[writing],
            stderr=subprocess.DEVNULL,
        )
        os.close(writing)
        with os.fdopen(reading) as announcement:
            number = int(announcement.readline())
        self.environment = {**os.environ, "DISPLAY": f":{number}", "LIBGL_ALWAYS_SOFTWARE": "1"}

    def close(self) -> None:
        self.server.terminate()
        self.server.wait()

    def send(self, *words: object) -> None:
        subprocess.run(["xdotool", *map(str, words)], env=self.environment, check=True)

    def pixels(self, place: List[int]) -> bytes:
        """Blue, green, red and a spare byte for each pixel of a rectangle."""
        data = self.screen.read_bytes()
        header = struct.unpack(">25I", data[:100])
        start, stride = header[0] + 12 * header[19], header[12]
        x, y, width, height = place
        return b"".join(data[start + row * stride + 4 * x :][: 4 * width] for row in range(y, y + height))


class Viewer:
    """One run of the program. `frame` holds the controls of the latest frame, by id."""

    def __init__(self, display: Display, command: List[str], folder: Path) -> None:
        self.display = display
        self.frame: Frame = {}
        self.ended = False
        self.arrived = threading.Condition()
        self.process = subprocess.Popen(
            command + ["--trace", "--size", f"{WIDTH}x{HEIGHT}"],
            cwd=folder,
            env=display.environment,
            stdout=subprocess.PIPE,
        )
        self.reader = threading.Thread(target=self.read_frames)
        self.reader.start()

    def read_frames(self) -> None:
        assert self.process.stdout
        with self.process.stdout as lines:
            try:
                for line in lines:
                    with self.arrived:
                        self.frame = json.loads(line)
                        self.arrived.notify_all()
            finally:
                with self.arrived:
                    self.ended = True
                    self.arrived.notify_all()

    def kill(self) -> None:
        self.process.kill()
        self.process.wait()
        self.reader.join()

    def wait(self, what: str, condition: Callable[[], object]) -> None:
        with self.arrived:
            met = self.arrived.wait_for(lambda: self.ended or condition(), PATIENCE)
            shown = {name: control["value"] for name, control in self.frame.items()}
            assert met and not self.ended, f"waited in vain for {what}; the window shows {shown}"

    def value(self, control: str) -> Optional[str]:
        return self.frame.get(control, {}).get("value")

    def number(self, control: str) -> float:
        return float(self.value(control) or "nan")

    def expect(self, control: str, value: Optional[str]) -> None:
        self.wait(f"{control} to be {value}", lambda: self.value(control) == value)

    def expect_between(self, control: str, low: float, high: float) -> None:
        self.wait(f"{control} to be from {low} to {high}", lambda: low <= self.number(control) <= high)

    def expect_words(self, control: str, words: str) -> None:
        self.wait(f"{control} to say {words}", lambda: words in (self.value(control) or ""))

    def settled(self, what: str, look: Callable[[], Any]) -> Any:
        """What `look` gives in two frames running, with no input waiting."""
        seen: List[Any] = [None, None]  # a frame, and what was found in it

        def repeats() -> bool:
            earlier_frame, earlier = seen
            seen[:] = self.frame, look() if self.value("picture") == "ready" else None
            return earlier is not None and earlier == seen[1] and earlier_frame is not self.frame

        self.wait(what, repeats)
        return seen[1]

    def point(self, control: str, across: float = 0.5) -> List[object]:
        x, y, width, height = self.settled(control, lambda: self.frame.get(control, {}).get("place"))
        return ["mousemove", int(x + across * width), y + height // 2]

    def click(self, control: str, across: float = 0.5) -> None:
        self.display.send(*self.point(control, across), "click", 1)

    def choose(self, control: str, choice: str) -> None:
        self.click(control)
        self.click(f"{control}/{choice}")
        self.expect(control, choice.split("/")[-1])

    def type_into(self, control: str, text: str) -> None:
        self.click(control)
        self.display.send("type", text + "\n")
        self.expect(control, text)

    def pixels(self) -> bytes:
        return self.display.pixels(self.frame["picture"]["place"])

    def picture(self) -> bytes:
        """The picture of a paused viewer."""
        return bytes(self.settled("a still picture", self.pixels))

    def expect_new_picture(self, earlier: bytes) -> bytes:
        self.wait("the picture to change", lambda: self.pixels() != earlier)
        return self.picture()
