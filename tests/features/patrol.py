"""Runs the patrol example, and measures its path, its aim and its feet from the points that it prints.

Usage: patrol.py PROGRAM...
"""

import subprocess
import sys
from math import acos, cos, degrees, dist, hypot
from pathlib import Path

Point = list[float]
ANKLE = 0.09  # above the sole


def height(point: Point) -> float:
    """At right angles to the ground, as the soles are tilted to it."""
    x, y, z = point
    return (y - (0.3 + 0.2 * z + 0.15 * x)) / hypot(1, 0.2, 0.15)


def angle(corner: Point, a: Point, b: Point) -> float:
    u, v, w = dist(corner, a), dist(corner, b), dist(a, b)
    return degrees(acos(min((u * u + v * v - w * w) / (2 * u * v), 1)))


def main() -> int:
    output = subprocess.check_output(sys.argv[1:], cwd=Path(__file__).parents[2] / "examples", text=True)
    rows = [[[float(word) for word in point.split()] for point in line.split("  ")[1:]] for line in output.splitlines()]
    fox, left, right, grip, muzzle, target = zip(*rows)
    # Each foot is flat on the ground at some time in any 40 frames, which is longer than a stride.
    lowest = [min(map(height, foot[i : i + 40])) - ANKLE for foot in (left, right) for i in range(len(rows) - 40)]
    measures = [
        ("metres short of the end", 5.8 - fox[-1][2], 0),
        ("metres off the path", max(abs(x - 0.8 * (1 - cos(0.8 * z))) for x, _, z in fox), 0.05),
        ("degrees off the target", max(map(angle, grip, muzzle, target)), 0.1),
        ("metres that a planted foot floats", max(lowest), 0.002),
        ("metres that a foot sinks", -min(lowest), 0.002),
    ]
    for name, value, limit in measures:
        print(f"{value:.4f} {name} (at most {limit})")
    return 0 if all(value <= limit for _, value, limit in measures) else 1


if __name__ == "__main__":
    sys.exit(main())
