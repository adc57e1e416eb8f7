"""Smooth surfaces to build meshes from."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from math import copysign, cos, pi, sin, tau

from .curves import steps
from .space import ZERO, Frame, Quat, Vec, Y, about, arc

Binding = Callable[[Vec], dict[str, float]]
"""The weights of the joints that move a point, by their names."""


@dataclass(frozen=True)
class Material:
    name: str
    colour: int  # 0xRRGGBB, in sRGB
    roughness: float = 0.7
    glow: float = 0
    double_sided: bool = False


@dataclass(frozen=True)
class Part:
    material: Material
    points: list[Vec]
    triangles: list[tuple[int, int, int]]
    binding: Binding | None = None
    targets: dict[str, list[Vec]] = field(default_factory=dict)  # the points under each morph target that moves them

    def warped(self, warp: Callable[[Vec], Vec]) -> Part:
        targets = {name: [warp(point) for point in points] for name, points in self.targets.items()}
        return replace(self, points=[warp(point) for point in self.points], targets=targets)

    def at(self, position: Vec, rotation: Quat = Quat()) -> Part:
        return self.warped(Frame(position, rotation).place)

    def along(self, direction: Vec, position: Vec = ZERO) -> Part:
        """Lays the part's Y axis along a direction."""
        return self.at(position, arc(Y, direction))

    def bound(self, binding: Binding | str) -> Part:
        return replace(self, binding=(lambda _: {binding: 1}) if isinstance(binding, str) else binding)

    def morphing(self, name: str, into: Part) -> Part:
        return replace(self, targets={**self.targets, name: into.points})

    def normals(self, points: Sequence[Vec]) -> list[Vec]:
        """Weighted by area, which keeps a flat face flat beside its bevel, and shared across seams and poles."""
        places = [tuple(round(value, 7) for value in point) for point in self.points]
        sums = dict.fromkeys(places, Y * 1e-15)
        for a, b, c in self.triangles:
            normal = (points[b] - points[a]).cross(points[c] - points[a])
            for corner in (a, b, c):
                sums[places[corner]] += normal
        return [sums[place].unit() for place in places]


def sheet(material: Material, rows: Sequence[Sequence[Vec]]) -> Part:
    """Joins rows of points. Seen from the front, each row runs to the right and the next lies above it."""
    width = len(rows[0])
    points = [point for row in rows for point in row]
    triangles = []
    for low in range(len(points) - width):
        if low % width < width - 1:
            triangles += [(low, low + 1, low + width + 1), (low, low + width + 1, low + width)]
    return Part(material, points, triangles)


def lathe(material: Material, outline: Sequence[tuple[float, float]], sides: int = 16, gap: float = 0) -> Part:
    """Spins (radius, height) pairs, listed upwards, about Y. `gap` is the angle left open on each side of +Z."""
    angles = steps(sides, gap, tau - gap)
    return sheet(material, [[Vec(radius * sin(a), y, radius * cos(a)) for a in angles] for radius, y in outline])


def bend(radius: float, y: float, size: float, start: float, end: float, count: int = 3) -> list[tuple[float, float]]:
    """A piece of an outline: an arc about (radius, y), with angles rising from the outward direction."""
    return [(radius + size * cos(angle), y + size * sin(angle)) for angle in steps(count, start, end)]


def ball(material: Material, x: float, y: float = 0, z: float = 0, sides: int = 12) -> Part:
    """An ellipsoid; radii that are left out equal the first."""
    sphere = lathe(material, bend(0, 0, 1, -pi / 2, pi / 2, sides * 2 // 3), sides)
    return sphere.warped(Vec(x, y or x, z or x).scaled)


def drum(material: Material, radius: float, low: float, high: float, bevel: float, sides: int = 16) -> Part:
    """A closed cylinder with rounded edges."""
    bottom = bend(radius - bevel, low + bevel, bevel, -pi / 2, 0, 2)
    top = bend(radius - bevel, high - bevel, bevel, 0, pi / 2, 2)
    return lathe(material, [(0, low), *bottom, *top, (0, high)], sides)


def ring(material: Material, radius: float, thickness: float, sides: int = 16) -> Part:
    return lathe(material, bend(radius, 0, thickness, -pi, pi, 8), sides)


def box(material: Material, size: Vec, bevel: float) -> Part:
    """A sphere whose eighths are pushed apart to the corners."""
    quarters = [(q * pi / 2 + angle, (q + 0.5) * pi / 2) for q in range(4) for angle in steps(3, 0, pi / 2)]
    core = size * 0.5 - Vec(bevel, bevel, bevel)

    def row(rise: float, half: float) -> list[Vec]:
        return [
            Vec(sin(a) * cos(rise), sin(rise), cos(a) * cos(rise)) * bevel
            + Vec(copysign(core.x, sin(middle)), half * core.y, copysign(core.z, cos(middle)))
            for a, middle in quarters + quarters[:1]
        ]

    rows = [row(rise, -1) for rise in steps(3, -pi / 2, 0)] + [row(rise, 1) for rise in steps(3, 0, pi / 2)]
    caps = [[Y * (half * size.y / 2)] * len(rows[0]) for half in (-1, 1)]
    return sheet(material, [caps[0], *rows, caps[1]])


def frames_along(path: Sequence[Vec]) -> list[Frame]:
    """A frame at each point, with its Y axis along the path and as little twist as possible."""
    frames, rotation = [], Quat()
    for i, point in enumerate(path):
        rotation = arc(rotation.turn(Y), path[min(i + 1, len(path) - 1)] - path[max(i - 1, 0)]) * rotation
        frames.append(Frame(point, rotation))
    return frames


def tube(material: Material, frames: Sequence[Frame], radii: Sequence[float], sides: int = 12) -> Part:
    spokes = [about(Y, angle).turn(Vec(0, 0, 1)) for angle in steps(sides, 0, tau)]
    return sheet(material, [[frame.place(spoke * radius) for spoke in spokes] for frame, radius in zip(frames, radii)])
