"""Runs the tracked face example, and compares what it prints with what its tracker sent.

Usage: tracked_face.py PROGRAM...
"""

import subprocess
import sys
from math import pi, sin
from pathlib import Path

STEP = 1 / 25
LAST_SEEN, FADE_FRAMES = 107, 10
SENT = {
    "jawOpen": [(0.15, 0.45, 0.5), (0.6, 1, 0.7), (1.4, 1.7, 0.4), (1.9, 2.3, 0.5), (3.7, 5, 0.5)],
    "eyeBlinkLeft": [(1.2, 1.44, 1), (2.4, 2.64, 1), (3.7, 4.5, 1)],
    "eyeBlinkRight": [(1.2, 1.44, 1), (2.4, 2.64, 1)],
    "tongueOut": [(3.8, 4.8, 1)],
}


def expected(shape: str, frame: int) -> float:
    """Once tracking is lost, the last weight fades out."""
    time = min(frame, LAST_SEEN) * STEP
    sent = sum(
        peak * sin(pi * (time - start) / (end - start)) for start, end, peak in SENT[shape] if start < time < end
    )
    return sent * min(max(1 - (frame - LAST_SEEN) / FADE_FRAMES, 0), 1)


def main() -> int:
    output = subprocess.check_output(sys.argv[1:], cwd=Path(__file__).parents[2] / "examples", text=True)
    rows = [{pair.split()[0]: float(pair.split()[1]) for pair in line.split("  ")} for line in output.splitlines()]
    wrong = max(abs(row[shape] - expected(shape, frame)) for frame, row in enumerate(rows) for shape in SENT)
    # In the shrug, the clip tilts the head by 0.14 and the actor by as much the other way.
    tilts = [rows[frame]["tilt"] - 0.15 * sin(1.6 * frame * STEP) for frame in (49, 78)]
    measures = [
        ("frames missing", abs(125 - len(rows)), 0),
        ("between a weight and the tracker's", wrong, 0.001),
        ("radians between the head's tilt and the actor's", abs(tilts[0]), 0.04),
        ("radians between it and the sum of the actor's and the clip's", abs(tilts[1] - 0.14), 0.04),
    ]
    for name, value, limit in measures:
        print(f"{value:.4f} {name} (at most {limit})")
    return 0 if all(value <= limit for _, value, limit in measures) else 1


if __name__ == "__main__":
    sys.exit(main())
