"""Runs the ragdoll example, and measures its fall and its getting up from the points that it prints.

Usage: ragdoll.py PROGRAM...
"""

import subprocess
import sys
from itertools import groupby
from math import dist
from pathlib import Path

CROWN, LEFT_HAND, LEFT_FOOT, RIGHT_HAND, RIGHT_FOOT, PHYSICS_CROWN = range(6)


def main() -> int:
    output = subprocess.check_output(sys.argv[1:], cwd=Path(__file__).parents[2] / "examples", text=True)
    lines = [line.split("  ") for line in output.splitlines()]
    states = [line[0] for line in lines]
    rows = [[[float(word) for word in point.split()] for point in line[1:]] for line in lines]
    if [state for state, _ in groupby(states)] != ["Stand", "Ragdoll", "GetUp", "Stand"]:
        print("the states were", *(state for state, _ in groupby(states)))
        return 1
    fall, rise = states.index("Ragdoll"), states.index("GetUp")
    up = states.index("Stand", rise)

    def moved(first: int, last: int, ends: range = range(PHYSICS_CROWN)) -> float:
        return max(dist(rows[first][end], rows[last][end]) for end in ends)

    def jolt(frame: int) -> float:
        paths = list(zip(*rows[frame - 1 : frame + 2]))[:PHYSICS_CROWN]
        return max(dist(now, [(a + b) / 2 for a, b in zip(before, after)]) for before, now, after in paths)

    feet = range(LEFT_FOOT, PHYSICS_CROWN, 2)
    measures = [
        ("metres from the head to the physics' own", max(dist(r[CROWN], r[-1]) for r in rows[fall + 5 : rise]), 0.06),
        ("metres from the ground to the head, when down", rows[rise - 1][CROWN][1], 0.2),
        ("metres that an ankle or wrist sinks", -min(end[1] for row in rows for end in row[:PHYSICS_CROWN]), 0),
        ("metres moved in the frame that leaves the ragdoll", moved(rise - 1, rise), 0.01),
        ("metres off a steady course in any frame from then on", max(map(jolt, range(rise, len(rows) - 1))), 0.015),
        (
            "metres that a foot slides while it stands up",
            max(moved(up - 55, i, feet) for i in range(up - 55, up)),
            0.003,
        ),
        ("metres between its height before and after", abs(rows[0][CROWN][1] - rows[-1][CROWN][1]), 0.02),
    ]
    for name, value, limit in measures:
        print(f"{value:.4f} {name} (at most {limit})")
    return 0 if all(value <= limit for _, value, limit in measures) else 1


if __name__ == "__main__":
    sys.exit(main())
